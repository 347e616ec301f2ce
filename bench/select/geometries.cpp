#include "select/geometries.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "select/pick.h"

namespace rb {
namespace {

// Of rows, or counts of columns. Some are odd, and some are those of well-known models.
constexpr auto kSweptLengths =
    std::to_array<std::uint64_t>({3, 8, 32, 128, 768, 4096, 50257, 1 << 20, 1 << 24});

void check_geometry_flags(const Selection& selection) {
  const Workload& common = selection.common;
  if (common.axis && common.stride != 1)
    throw UsageError("--axis takes an array with no gaps: leave out --stride");
  if (selection.segments.empty()) {
    if (common.segments.asked_type) throw UsageError("--offsets-type needs --segments");
  } else if (common.axis || !selection.shapes.empty()) {
    throw UsageError("--segments cuts a flat array: leave out --axis and --shape");
  } else if (common.stride != 1 || common.offset != 0) {
    throw UsageError("--segments says where the elements are: leave out --stride and --offset");
  }
}

// Of the last of them. Cases with one name would be taken for one.
void require_own_name(const std::vector<Segments>& all) {
  const auto name = [](const Segments& one) { return Workload{.segments = one}.segments_label(); };
  for (const Segments& other : all) {
    if (other.file == all.back().file || name(other) != name(all.back())) continue;
    throw UsageError(fmt::format("--segments {} and {} would give cases the same name: rename one",
                                 other.file, all.back().file));
  }
}

std::vector<Segments> segments_of(const Selection& selection) {
  std::vector<Segments> all;
  const auto add = [&]() -> Segments& { return all.emplace_back(selection.common.segments); };
  for (const auto& word : selection.segments) {
    if (word.empty()) throw UsageError("--segments is empty: give a file or a generator");
    if (!names_generator(word)) {
      add().file = word == "-" ? "/dev/stdin" : word;
      require_own_name(all);
      continue;
    }
    for (const auto& item : items_of({word})) {
      const bool has_most = item.starts_with("uniform:");
      add().generator =
          has_most ? fmt::format("uniform:{}", parse_size("--segments uniform:MAX", item.substr(8)))
                   : item;
    }
  }
  return all;
}

}  // namespace

Workload shaped(Workload workload, Shape shape) {
  const auto rank = static_cast<int>(shape.size());
  workload.n = elements_in(shape);
  if (auto& axis = workload.axis) {
    if (*axis < -rank || *axis >= rank) {
      throw UsageError(
          fmt::format("--axis {}: the shape {} has {} dimension{}, so choose from {} to {}{}",
                      *axis, shape_text(shape), rank, rank == 1 ? "" : "s", -rank, rank - 1,
                      rank == 1 ? ", or give a --shape such as 4096x1024" : ""));
    }
    if (*axis < 0) *axis += rank;
  }
  workload.shape = std::move(shape);
  return workload;
}

Geometries::Pattern::Pattern(std::string given) : text(std::move(given)) {
  const auto refuse = [&](std::string_view cause) {
    throw UsageError(fmt::format("--shape '{}' {}", text, cause));
  };
  for (const auto& spaced : split(text, 'x')) {
    const std::string factor(trim(spaced));
    if (factor.empty()) refuse("lacks a factor: write 4096x1024 or nx2^10");
    if (factor == "n" && std::exchange(free, factors.size())) refuse("has more than one n");
    factors.push_back(factor == "n" ? 1 : parse_size(fmt::format("--shape {}:", text), factor));
  }
  if (factors.size() > kMostAxes) refuse(fmt::format("has more than {} dimensions", kMostAxes));
  if (elements_in(factors) == 0 && free) refuse("has a factor of 0, so any n would fit");
}

Shape Geometries::Pattern::within(std::uint64_t size) const {
  Shape shape = factors;
  if (free) shape[*free] = size / elements_in(factors);
  return shape;
}

Geometries::Geometries(const Selection& selection) : sizes_(parse_sizes(selection.sizes)) {
  check_geometry_flags(selection);
  segments_ = segments_of(selection);
  for (auto& text : items_of(selection.shapes)) patterns_.emplace_back(std::move(text));
  const auto is_fixed = [](const Pattern& pattern) { return !pattern.free; };
  if (!sizes_.empty() && !patterns_.empty() && std::ranges::all_of(patterns_, is_fixed))
    throw UsageError("--shape sets the size: leave out --size, or make one factor n");
}

Workload Geometries::segmented(Workload workload, const Segments& segments, std::uint64_t n) {
  const auto [entry, is_new] = counted_.try_emplace({&segments, n});
  if (is_new) entry->second = counted(segments, n, workload.data.seed);
  workload.n = n;
  workload.segments = entry->second;
  return workload;
}

std::vector<Workload> Geometries::of_generated(const Workload& workload,
                                               const std::vector<std::uint64_t>& sweep) {
  std::vector<Workload> all;
  if (!workload.axis && patterns_.empty()) {
    const auto& sizes = sizes_.empty() ? sweep : sizes_;
    for (const Segments& segments : segments_) {
      const bool sets_size = sizes_.empty() && !segments.file.empty();
      for (const std::uint64_t n : sets_size ? std::vector{elements_needed(segments)} : sizes)
        all.push_back(segmented(workload, segments, n));
    }
    if (!segments_.empty()) return all;
    for (const std::uint64_t n : sizes) all.emplace_back(workload).n = n;
    return all;
  }

  const auto sizes = sizes_.empty() ? std::vector{sweep.back()} : sizes_;
  std::vector<Pattern> patterns = patterns_;
  if (patterns.empty()) {
    if (workload.axis < -2 || workload.axis > 1) {
      throw UsageError(
          fmt::format("--axis {} needs a --shape: without one, the arrays are matrices",
                      workload.axis.value_or(0)));
    }
    for (const std::uint64_t length : kSweptLengths) {
      if (patterns.empty() || 2 * length <= sizes.back())
        patterns.emplace_back(fmt::format("nx{}", length));
    }
  }
  for (const Pattern& pattern : patterns) {
    const std::uint64_t least = elements_in(pattern.factors);
    if (pattern.free && least > sizes.back()) {
      throw UsageError(fmt::format("--shape {} needs a --size of at least {}, not {}", pattern.text,
                                   format_count(least), format_count(sizes.back())));
    }
    for (const std::uint64_t size : pattern.free ? sizes : std::vector{least}) {
      const bool is_swept_row = patterns_.empty() && least > kSweptLengths.front();
      if (size >= (is_swept_row ? 2 * least : least))
        all.push_back(shaped(workload, pattern.within(size)));
    }
    require_few_enough(all.size());
  }
  return all;
}

std::vector<Workload> Geometries::of_file(const Workload& workload, const Shape& own) {
  std::vector<Workload> all;
  all.reserve(segments_.size() + patterns_.size());
  for (const Segments& segments : segments_)
    all.push_back(segmented(workload, segments, workload.n));
  for (const Pattern& pattern : patterns_) {
    if (all.emplace_back(shaped(workload, pattern.within(workload.n))).n == workload.n) continue;
    throw UsageError(fmt::format("--shape {} does not fit the {} elements of {}", pattern.text,
                                 workload.n, workload.data.files.front()));
  }
  if (!all.empty()) return all;
  if (!workload.axis) return {workload};
  if (workload.offset != 0)
    throw UsageError("--offset leaves a part of the file: give that part's --shape too");
  return {shaped(workload, own.empty() ? Shape{workload.n} : own)};
}

}  // namespace rb
