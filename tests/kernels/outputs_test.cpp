// Each way in which the kernels share out several outputs, against the oracle.
#include <fmt/format.h>

#include "inputs/generator.h"
#include "inputs/segments.h"
#include "rig.h"

namespace rb::test {
namespace {

class Outputs : public OnBackend {
 protected:
  // Where the terms cancel, `exact` must redo its outputs.
  void expect_right(const char* strategy, const char* shape, const Problem& problem,
                    const SourcePtr& offsets = nullptr) {
    for (const Distribution data : {Distribution::uniform, Distribution::cancel}) {
      if (why_not_generated(data, problem)) continue;
      const Outcome outcome =
          rig->reduce(*rig->strategy(strategy), problem, generate(data, problem, 1, offsets),
                      {{"SHAPE", shape}}, true);
      const bool may_lose_digits = data == Distribution::cancel && strategy != std::string("exact");
      EXPECT_TRUE(may_lose_digits ? outcome.stands() : outcome.status == Status::ok)
          << fmt::format("{} {} of {} {}, {} outputs of {}, {}: {}", strategy,
                         info(problem.op).name, info(data).name, info(problem.type).name,
                         problem.outputs(), problem.length(), shape, outcome.reason);
    }
  }

  void expect_segments(const char* strategy, const char* shape, Op op, Type type) {
    constexpr std::uint64_t kN = 300'000;
    for (const char* lengths :
         {"uniform:1", "uniform:200", "uniform:9000", "power_law", "one_giant"}) {
      const Segments cut = counted({lengths}, kN, 1);
      expect_right(strategy, shape, {op, type, Geometry::segments(kN, cut.count, cut.type)},
                   offsets_of(cut, kN, 1));
    }
  }

  static Geometry rows(std::uint64_t count, std::uint64_t length) {
    return Geometry::along({count, length}, 1);
  }
  static Geometry columns(std::uint64_t length, std::uint64_t width, std::uint64_t offset = 0) {
    return Geometry::over({length, width}, {0}, {}, offset);
  }
};

TEST_P(Outputs, TinyRowsOnAGpu) {
  expect_right("tuned", "grid", {Op::sum, Type::f32, rows(5001, 3)});
  expect_right("tuned", "grid", {Op::argmax, Type::bf16, rows(1025, 2)});
  expect_right("tuned", "grid", {Op::nanvar, Type::f32, rows(513, 5)});
  expect_right("exact", "grid", {Op::dot, Type::f64, rows(511, 7)});
}

TEST_P(Outputs, RowsOnAGpu) {
  expect_right("tuned", "grid", {Op::sum, Type::f32, rows(5001, 8)});      // a compiled-in length
  expect_right("tuned", "grid", {Op::argmax, Type::bf16, rows(999, 17)});  // an item for each
  expect_right("tuned", "grid", {Op::dot, Type::f64, rows(333, 101)});     // a team for each
  expect_right("tuned", "grid",
               {Op::logsumexp, Type::f32, rows(77, 1027)});               // straight from memory
  expect_right("exact", "grid", {Op::sum, Type::f32, rows(3, 100'003)});  // in bands
}

TEST_P(Outputs, ColumnsOnAGpu) {
  expect_right("tuned", "grid", {Op::nanvar, Type::f32, columns(40'001, 3)});  // a narrow matrix
  expect_right("tuned", "grid", {Op::argmin, Type::f32, columns(515, 301)});   // in phases
  expect_right("tuned", "grid", {Op::sum, Type::f16, columns(5, 9001, 1)});    // with narrow loads
  expect_right("exact", "grid", {Op::mean, Type::f64, Geometry::along({3, 700, 6}, 1)});
}

// An item's packs are one run. Wide data makes some runs unsound, and they are read again.
TEST_P(Outputs, AWholeArraysVarianceOnAGpu) {
  expect_right("tuned", "grid", {Op::var, Type::f32, {300'001, 1, 3}});
}

TEST_P(Outputs, SegmentsOnAGpu) {
  expect_segments("tuned", "grid", Op::iamax_last, Type::f32);
  expect_segments("exact", "grid", Op::sum, Type::f32);
}

TEST_P(Outputs, OnACpu) {
  expect_right("tuned", "chunks", {Op::var, Type::f64, rows(5001, 3)});
  expect_right("tuned", "chunks", {Op::max, Type::i64, rows(2, 300'001)});
  expect_right("tuned", "chunks", {Op::argmax, Type::f32, columns(40'001, 3)});
  expect_right("exact", "chunks", {Op::dot, Type::f32, columns(9, 9001)});
  expect_segments("tuned", "chunks", Op::argmin, Type::i32);
}

// The list of outputs in doubt has room for 2^20.
TEST_P(Outputs, MoreAreInDoubtThanCanBeListed) {
  expect_right("exact", rig->info().is_cpu() ? "chunks" : "grid",
               {Op::sum, Type::f32, rows(1'100'000, 4)});
}

INSTANTIATE_TEST_SUITE_P(On, Outputs, testing::Values(Backend::opencl, Backend::cuda),
                         backend_name);

}  // namespace
}  // namespace rb::test
