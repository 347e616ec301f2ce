#include "measure/check_inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "inputs/generator.h"
#include "oracle/definition.h"

namespace rb {
namespace {

using Counts = std::vector<std::uint64_t>;

struct Matrix {
  std::uint64_t outputs;
  std::uint64_t length;
  std::uint64_t offset = 0;
  std::uint64_t stack = 1;  // of such matrices
};

CheckInput whole_array(const Geometry& geometry) {
  const auto [n, stride] = geometry.reduced().front();
  return {geometry,
          fmt::format("at --size {} --stride {} --offset {}", n, stride, geometry.offset())};
}

std::vector<CheckInput> whole_arrays(const std::vector<Geometry>& geometries) {
  std::vector<CheckInput> inputs;
  inputs.reserve(geometries.size());
  for (const Geometry& geometry : geometries) inputs.push_back(whole_array(geometry));
  return inputs;
}

std::vector<CheckInput> matrices(Form form, const std::vector<Matrix>& all) {
  std::vector<CheckInput> inputs;
  for (const auto& [outputs, length, offset, stack] : all) {
    Counts shape = form == Form::rows ? Counts{outputs, length} : Counts{length, outputs};
    if (stack > 1) shape.insert(shape.begin(), stack);
    const int axis = static_cast<int>(shape.size()) - (form == Form::rows ? 1 : 2);
    inputs.push_back(
        {Geometry::over(shape, {axis}, {}, offset),
         fmt::format("at --shape {} --axis {} --offset {}", fmt::join(shape, "x"), axis, offset)});
  }
  return inputs;
}

// `count` segments whose lengths go round `lengths`. The `margin` at either end is in none of them.
CheckInput segments(const Counts& lengths, std::uint64_t count, std::uint64_t margin = 0,
                    Type type = Type::i32) {
  Counts cuts = {margin};
  for (std::uint64_t k = 0; k < count; ++k)
    cuts.push_back(cuts.back() + lengths[k % lengths.size()]);
  const auto shown = std::span(cuts).first(std::min<std::size_t>(cuts.size(), 8));
  return {Geometry::segments(cuts.back() + margin, count, type),
          fmt::format("on {} elements in {} segments, at the {} offsets {}{}", cuts.back() + margin,
                      count, info(type).name, fmt::join(shown, ", "),
                      count < shown.size() ? "" : ", ..."),
          offsets_from(type, cuts)};
}

// `length` once, amid `other` that many times.
Counts one_among(std::uint64_t length, std::uint64_t times, std::uint64_t other) {
  Counts lengths(times + 1, other);
  lengths[times / 2] = length;
  return lengths;
}

}  // namespace

CheckInput without_gaps(const CheckInput& input) {
  const Problem problem{.geometry = input.geometry};
  const Form form = problem.form();
  if (form == Form::whole) return whole_array(problem.n());
  if (form != Form::rows && form != Form::columns) return input;
  return matrices(form, {{problem.outputs(), problem.length()}}).front();
}

std::vector<CheckInput> empty_inputs(Form form) {
  if (form == Form::whole) return {whole_array(0)};
  if (form == Form::segments) return {segments({}, 0, 2), segments({0}, 3)};
  return matrices(form, {{0, 3}, {3, 0}});
}

std::vector<CheckInput> awkward_inputs(Form form) {
  if (form == Form::whole) {
    return whole_arrays({1,
                         {2, 1, 3},
                         7,
                         {33, 3, 1},
                         255,
                         256,
                         {257, 1, 1},
                         {1000, 2},
                         {1025, 1, 2},
                         4097,
                         {8195, 1, 3}});
  }
  if (form == Form::segments) {
    return {segments({2, 0, 1}, 3), segments({86}, 1, 7),
            segments({3, 0, 16, 1, 7, 0, 0, 33, 2, 8, 15}, 1025, 3, Type::i64),
            segments(one_among(100, 9000, 0), 18002),
            segments({256, 255, 1, 257, 3327, 4096, 0, 4097, 1023, 8195}, 11)};
  }
  // A short length may be a program of its own, so these are the special inputs' too.
  return matrices(form, {{257, 1},
                         {67, 2},
                         {1025, 3, 1},
                         {64, 4},
                         {7, 6, 0, 3},
                         {35, 17},
                         {33, 33, 3},
                         {16, 100, 0, 2},
                         {9, 255},
                         {256, 256},
                         {5, 1025, 2},
                         {3, 4097},
                         {2, 8195, 1}});
}

std::vector<CheckInput> large_inputs(Form form) {
  // Races on one cell show only from about the last size.
  if (form == Form::whole) return whole_arrays({{70001, 1, 1}, {40003, 3, 2}, (1 << 20) + 5});
  if (form == Form::segments) {
    return {segments({4, 0, 1, 9, 2}, 70001, 1),
            segments(one_among(500'001, 300, 1024), 301, 0, Type::i64)};
  }
  return matrices(form, {{70001, 3}, {1030, 257, 1}, {3, 70001, 0, 2}});
}

std::vector<CheckInput> further_inputs(Form form) {
  if (form == Form::whole) return {};
  if (form == Form::segments) {
    return {segments({5, 0, 300, 1}, 1001, 1, Type::u32),
            segments({5, 0, 300, 1}, 1001, 1, Type::u64),
            segments({1, 2, 1, 40, 1, 3, 9000, 1, 0, 1, 700}, 1100)};
  }
  return matrices(
      form, {{130, 5}, {512, 8}, {31, 16, 1}, {128, 1024}, {2, 2, 0, 70001}, {2, (1 << 19) + 5}});
}

std::vector<CheckInput> simulated_inputs(Form form, Type type) {
  // Less than a group, whole groups, and just past the 16 KiB of a fast strategy's group.
  const std::uint64_t several_groups = 16384 / info(type).bytes + 5;
  if (form == Form::whole) return whole_arrays({{7, 3, 2}, 512, {several_groups, 1, 1}});
  if (form == Form::segments) return {segments({3, 0, 40, several_groups, 1}, 7, 1)};
  return matrices(form, {{7, 3, 1}, {5, 100}, {2, several_groups}});
}

Arrangement among_others(const Problem& like, Form form, const Sources& special,
                         std::uint64_t count) {
  const Problem one = like.resized(special.x->size());
  if (form == Form::whole) return {one, special};
  std::vector<Sources> outputs;
  for (std::uint64_t k = 0; k < count; ++k) {
    const bool is_empty = form == Form::segments && k % 4 == 1;
    outputs.push_back(generate(Distribution::uniform, is_empty ? one.resized(0) : one, k));
  }
  outputs.front() = outputs[count / 2] = outputs.back() = special;
  return arrange(like, form, outputs);
}

std::vector<LongRun> long_runs(Op op, Type type) {
  const Definition& meaning = definition(op);
  if (type != Type::f32) return {};
  if (meaning.answer == Answer::mean) return {{1 << 25, 1}};
  if (meaning.is_spread()) return {{150'000, 271.46}, {1'000'000, -100}};
  if (meaning.answer == Answer::total && meaning.of == Of::value) return {{1 << 20, 2321}};
  return {};
}

CheckInput twice(Form form, std::uint64_t length) {
  if (form == Form::whole) return whole_array(length);
  return form == Form::segments ? segments({length}, 2) : matrices(form, {{2, length}}).front();
}

}  // namespace rb
