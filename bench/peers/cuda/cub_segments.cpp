// CUB on rows and segments. It has two forms for rows, and neither is the faster at every length.
#include <algorithm>
#include <cmath>

#include "cases/adapter.h"
#include "oracle/verdict.h"
#include "peers/cuda/cub.h"

namespace rb {
namespace {

constexpr const char* kForm = "FORM";
constexpr const char* kFaster = "faster";
constexpr const char* kFixedSize = "fixed_size";
constexpr const char* kOffsets = "offsets";

class SegmentedReducer final : public Adapter {
 public:
  SegmentedReducer(const Problem& problem, CudaDevice& device, const std::string& form)
      : Adapter(problem), device_(device), routine_(cub_segmented(problem.op, problem.type)) {
    const auto offsets = problem.geometry.offsets_type();
    sized_ = {.n = problem.n(),
              .stream = device.stream(),
              .segments = {.count = static_cast<std::int64_t>(problem.outputs()),
                           .length = static_cast<std::int64_t>(problem.length()),
                           .offset_bytes = offsets ? info(*offsets).bytes : 0,
                           .fixed_size = form == kFixedSize}};
    check_cub(routine_(sized_));
    workspace_bytes = std::max<std::uint64_t>(sized_.scratch_bytes, 1);
    if (info(problem.op).family == Family::position) {
      pairs_ = device.allocate(problem.outputs() * pair_bytes());
    }
    if (!offsets) params[kForm] = form;
    notes = {{"compiled_for", RB_CUB_ARCHITECTURES}, {"form", form}};
  }

  void poison() const override {
    if (pairs_) device_.fill(*pairs_, kPoison);
  }

  void enqueue(Device& /*device*/, const Operands& operands) const override {
    CubCall call = call_on(operands);
    check_cub(routine_(call));
  }

  void deliver(Device& /*device*/, const Operands& operands) const override {
    if (pairs_) check_cub(cub_take_indices(call_on(operands), pair_bytes()));
  }

 private:
  [[nodiscard]] std::uint64_t pair_bytes() const { return 2 * info(problem().type).bytes; }

  [[nodiscard]] CubCall call_on(const Operands& operands) const {
    CubCall call = sized_;
    call.x = first_element(operands.x);
    call.out = address_of(operands.out);
    call.scratch = address_of(operands.workspace);
    if (pairs_) call.extremum = address_of(*pairs_);
    if (call.segments.offset_bytes > 0) call.segments.offsets = address_of(operands.offsets);
    return call;
  }

  Device& device_;
  CubRoutine routine_;
  CubCall sized_;
  std::optional<Buffer> pairs_;  // of index and value
};

// The least of a few times. The first call loads the kernel, which a held queue would never allow.
double seconds_of(const Reducer& reducer, Device& device, Operands operands) {
  constexpr int kMostCalls = 15;
  constexpr double kEnoughSeconds = 0.02;
  const Buffer workspace = device.allocate(reducer.workspace_bytes);
  operands.workspace = workspace;
  const auto call = [&] { reducer.enqueue(device, operands); };
  call();
  device.finish();
  double least = HUGE_VAL;
  double spent = 0;
  for (int k = 0; k < kMostCalls && spent < kEnoughSeconds; ++k) {
    const double seconds = device.time_on_device(call).value_or(0);
    least = std::min(least, seconds);
    spent += seconds;
  }
  return least;
}

// The case's own input is not there yet, so both forms are timed on zeros of its shape.
Prepared in_faster_form(const Problem& problem, CudaDevice& device) {
  const auto fixed_size = std::make_shared<SegmentedReducer>(problem, device, kFixedSize);
  try {
    const auto offsets = std::make_shared<SegmentedReducer>(problem, device, kOffsets);
    const Buffer x = device.allocate(ceil_div(problem.extent() * info(problem.type).bytes, 4) * 4);
    const Buffer out = device.allocate(problem.output_bytes());
    device.fill(x, {Type::u32, 0});
    const double by_size = seconds_of(*fixed_size, device, {x, x, out});
    const double by_offsets = seconds_of(*offsets, device, {x, x, out});
    const auto& faster = by_offsets < by_size ? offsets : fixed_size;
    faster->notes["form_trial"] = fmt::format("{} {:.1f} us, {} {:.1f} us", kFixedSize,
                                              by_size * 1e6, kOffsets, by_offsets * 1e6);
    return faster;
  } catch (const OutOfMemory&) {
    fixed_size->notes["form_trial"] = "none: a second input does not fit";
    return fixed_size;
  }
}

std::string form_in(const Params& params) {
  std::string form = joined(params, {{kForm, kFaster}}).at(kForm);
  if (form == kFaster || form == kFixedSize || form == kOffsets) return form;
  throw UsageError(fmt::format("--param {}={}: choose from {}, {}, {}", kForm, form, kFaster,
                               kFixedSize, kOffsets));
}

std::optional<Skip> fixed_size_refusal(const Problem& problem) {
  if (!RB_HAS_CUB_MODES) return Skip{RB_HOW_TO_GET_CUB, Reason::not_built};
  if (problem.length() > INT32_MAX) return Skip{"CUB's fixed-size rows are shorter than 2^31"};
  return std::nullopt;
}

}  // namespace

std::vector<Parameter> cub_segmented_parameters(const Problem& problem) {
  if (problem.form() != Form::rows) return {};
  return {{kForm, kFaster, {}, "fixed_size or offsets; by default both are timed first"}};
}

std::optional<Skip> cub_segmented_refusal(const Problem& problem, const Params& params) {
  const Form form = problem.form();
  if (form != Form::rows && form != Form::segments) {
    return Skip{"CUB reduces whole arrays, rows and segments only"};
  }
  if (cub_segmented(problem.op, problem.type) == nullptr) {
    return Skip{fmt::format("CUB's segmented {} of {} is not built in", info(problem.op).name,
                            info(problem.type).name)};
  }
  if (problem.op != Op::sum && problem.n() > INT32_MAX) {
    return Skip{"this call of CUB is built for counts below 2^31"};
  }
  if (form == Form::rows && form_in(params) == kFixedSize) return fixed_size_refusal(problem);
  return std::nullopt;
}

Prepared prepare_cub_segmented(const Problem& problem, CudaDevice& device, const Params& params) {
  CubCall probe{.n = 1, .stream = device.stream(), .segments = {.count = 1, .length = 1}};
  if (const auto skip = lack_of_code(cub_segmented(problem.op, problem.type)(probe))) return *skip;
  const bool has_choice = problem.form() == Form::rows && !fixed_size_refusal(problem);
  const std::string form = has_choice ? form_in(params) : kOffsets;
  if (form == kFaster) return in_faster_form(problem, device);
  return std::make_shared<SegmentedReducer>(problem, device, form);
}

}  // namespace rb
