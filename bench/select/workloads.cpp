#include "select/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "cases/axes.h"
#include "cases/input_cache.h"
#include "cases/input_layout.h"
#include "core/names.h"
#include "select/geometries.h"

namespace rb {
namespace {

constexpr std::uint64_t kSmallestDefaultSize = 1 << 10;
constexpr std::uint64_t kGpuSweepBytes = 1 << 30;

// An input before it has a device, an operator or, if generated, a size.
struct Candidate {
  Type type;
  Data data;
  std::optional<std::uint64_t> n;
  Shape shape{};  // that its file has
};

// Steps of 4 until the input is beyond the caches and, on a GPU, long enough to hide the launch.
std::vector<std::uint64_t> default_sizes(Workload workload, const DeviceInfo& device) {
  workload.axis.reset();
  const std::uint64_t enough = device.shares_host_memory()
                                   ? cold_span(device) / 2 / info(workload.op).inputs()
                                   : kGpuSweepBytes;
  std::vector<std::uint64_t> sizes = {kSmallestDefaultSize};
  while (sizes.back() * info(workload.type).bytes < enough) {
    workload.n = 4 * sizes.back();
    if (InputLayout(workload.problem()).total_bytes() > room_on(device)) break;
    sizes.push_back(workload.n);
  }
  return sizes;
}

void check_file_flags(const Selection& selection) {
  if (arrays_in(selection) > 2)
    throw UsageError("give --input and --column once, or twice for dot");
  if (!selection.sizes.empty() || !selection.generators.empty()) {
    throw UsageError("--input sets the size and the data: leave out --size and --data");
  }
}

Candidate from_files(const Selection& selection, const std::vector<Op>& ops,
                     std::optional<Type> type) {
  Workload workload = selection.common;
  // A table may have gaps only if every operator skips them.
  const auto strict = std::ranges::find_if(ops, [](Op op) { return !info(op).skips_nan(); });
  workload.op = strict != ops.end() ? *strict : Op::nansum;
  Data& data = workload.data;
  data.files = selection.files;
  data.columns = selection.columns;
  data.files.resize(arrays_in(selection), selection.files.front());
  InputCache inputs;
  const auto& files = inputs.whole_files(workload, type);
  const Source& x = *files.front();
  const Source& y = *files.back();
  if (x.type() != y.type()) {
    throw UsageError(fmt::format("{} holds {} and {} holds {}: choose one with --type",
                                 data.files[0], info(x.type()).name, data.files[1],
                                 info(y.type()).name));
  }
  if (x.size() != y.size()) {
    throw UsageError(fmt::format("{} has {} elements and {} has {}: give two of the same length",
                                 data.files[0], x.size(), data.files[1], y.size()));
  }
  const Shape& shape = inputs.accounts().front().shape;
  if (const Shape& other = inputs.accounts().back().shape;
      workload.axis && selection.shapes.empty() && shape != other &&
      std::max(shape.size(), other.size()) > 1) {
    throw UsageError(fmt::format("{} and {} differ in shape: choose one with --shape",
                                 data.files[0], data.files[1]));
  }
  if (selection.common.offset > x.size()) {
    throw UsageError(fmt::format("--offset {} is past the end of {}, which has {} elements",
                                 selection.common.offset, data.files[0], x.size()));
  }
  const auto stride =
      static_cast<std::uint64_t>(std::max<std::int64_t>(selection.common.stride, 1));
  return {x.type(), data, ceil_div(x.size() - selection.common.offset, stride), shape};
}

std::vector<Candidate> candidates_of(const Selection& selection, const std::vector<Op>& ops,
                                     const Picked<Type>& types) {
  std::vector<Candidate> candidates;
  if (selection.files.empty()) {
    if (!selection.columns.empty()) throw UsageError("--column needs a text file: add --input");
    if (selection.common.data.layout != TextLayout())
      throw UsageError(
          "--header, --skip, --decimal and --hash-lines need a text file: add --input");
    const auto generators = pick_generators(selection.generators);
    for (const Type type : types.items) {
      for (const Distribution generator : generators.items) {
        candidates.push_back(
            {type, {.generator = generator, .seed = selection.common.data.seed}, std::nullopt});
      }
    }
    return candidates;
  }
  check_file_flags(selection);
  if (selection.types.empty()) return {from_files(selection, ops, std::nullopt)};
  candidates.reserve(types.items.size());
  for (const Type type : types.items) candidates.push_back(from_files(selection, ops, type));
  return candidates;
}

bool follows_blas(Op op) { return info(op).first_index == 1; }

bool takes_ddof(Op op) { return info(op).family == Family::variance; }

Picked<Op> ops_of(const Selection& selection) {
  const bool one_array = arrays_in(selection) == 1;
  Picked<Op> ops = pick_ops(selection.ops, {one_array ? "sum" : "sum,dot"});
  if (one_array && std::erase(ops.items, Op::dot) > 0 && ops.named) {
    throw UsageError("dot needs two arrays: give --input twice, or --column twice");
  }
  if (selection.common.stride < 1 && !std::ranges::all_of(ops.items, follows_blas)) {
    throw UsageError("--stride must be at least 1, except for iamax and iamax_last");
  }
  if (selection.common.ddof != 0 && std::ranges::none_of(ops.items, takes_ddof)) {
    throw UsageError("--ddof is for var, std, nanvar and nanstd: give one of them as --op");
  }
  return ops;
}

void check_extent(const Selection& selection, const std::vector<std::uint64_t>& sizes) {
  const std::uint64_t n = sizes.empty() ? kSmallestDefaultSize : std::max(sizes.back(), 1UL);
  if (selection.common.offset > kMostElements ||
      selection.common.stride > static_cast<std::int64_t>(kMostElements / n)) {
    throw UsageError("--stride and --offset reach past 2^48 elements: make them smaller");
  }
}

// What a run with no selection shows of rows, columns and segments: sums, at one large size.
std::vector<Workload> samples_of_geometries(const DeviceInfo& device) {
  constexpr std::uint64_t kWidth = 1024;
  Workload sum{.device = device.id};
  sum.n = std::max(default_sizes(sum, device).back() / (device.shares_host_memory() ? 16 : 1),
                   kWidth * kWidth);
  const auto along = [&](int axis) {
    Workload matrix = sum;
    matrix.axis = axis;
    return shaped(matrix, {sum.n / kWidth, kWidth});
  };
  Workload segmented = sum;
  segmented.segments = counted({.generator = "power_law"}, sum.n, sum.data.seed);
  return {along(1), along(0), segmented};
}

}  // namespace

std::vector<Workload> workloads_of(const Selection& selection,
                                   const std::vector<DeviceInfo>& devices) {
  const Picked<Op> ops = ops_of(selection);
  const Picked<Type> types = pick_types(selection.types, {"f32"});
  check_extent(selection, parse_sizes(selection.sizes));
  Geometries geometries(selection);
  const std::vector<Candidate> candidates = candidates_of(selection, ops.items, types);
  // A pairing that "all" made is left out if it means nothing; one that was asked for is skipped.
  const bool asked_for =
      (ops.named || selection.ops.empty()) && (types.named || selection.types.empty());

  std::vector<Workload> workloads;
  for (const DeviceInfo& device : devices) {
    for (const Op op : ops.items) {
      for (const Candidate& input : candidates) {
        if (!asked_for && !is_defined(op, input.type)) continue;
        Workload workload = selection.common;
        workload.device = device.id;
        workload.op = op;
        workload.type = input.type;
        workload.data = input.data;
        workload.n = input.n.value_or(0);
        if (!takes_ddof(op)) workload.ddof = 0;
        for (Words* each : {&workload.data.files, &workload.data.columns}) {
          if (each->size() == 2) each->resize(info(op).inputs());
        }
        std::ranges::move(input.n
                              ? geometries.of_file(workload, input.shape)
                              : geometries.of_generated(workload, default_sizes(workload, device)),
                          std::back_inserter(workloads));
        require_few_enough(workloads.size());
      }
      if (op == Op::sum && !chooses_cases(selection))
        std::ranges::move(samples_of_geometries(device), std::back_inserter(workloads));
    }
  }
  return workloads;
}

}  // namespace rb
