// NVRTC needs no GPU, so the CUDA form of every kernel is at least compiled.
#include <gtest/gtest.h>

#include "backends/cuda/nvrtc_compiler.h"
#include "core/names.h"
#include "export/exporter.h"
#include "jit/kernel_strategy.h"
#include "jit/partial_kernel.h"
#include "jit/source_text.h"

namespace rb {
namespace {

const DeviceInfo kHopper{
    .backend = Backend::cuda,
    .kind = "gpu",
    .vendor = "NVIDIA Corporation",
    .limits = {.compute_units = 132, .max_group_size = 1024, .local_memory_bytes = 48 << 10},
    .features = {"atomics_64", "device_fence", "f32_subnormals", "f64", "float_atomics",
                 "group_wait", "ptx", "shuffles", "warp_reduce"}};

void expect_compiles(const std::string& file, Op op, Type type, const Params& params = {},
                     const Geometry& geometry = 1 << 20) {
  const Problem problem{op, type, geometry};
  const LaunchPlan plan =
      plan_launch(embedded_file(file), problem, kHopper, params,
                  {.aligned = type != Type::f64 && has_aligned_form(problem, kHopper)});
  ASSERT_EQ(plan.refusal, std::nullopt) << file;
  try {
    EXPECT_FALSE(compile_cuda(plan.source, 90).empty());
  } catch (const BuildError& error) {
    ADD_FAILURE() << file << " " << info(op).name << " " << info(type).name << "\n" << error.what();
  }
}

TEST(CudaKernels, EveryStrategyCompiles) {
  for (const auto& file : embedded_files()) {
    if (!file.first.starts_with("strategies/") || std::ranges::count(file.first, '/') > 1) continue;
    expect_compiles(file.first, Op::sum, Type::f32);
    expect_compiles(file.first, Op::dot, Type::f64);
  }
  expect_compiles("timing/read_only.cl", Op::bit_xor, Type::u32);
  expect_compiles("strategies/tuned.cl", Op::argmax, Type::f32, {{"FINISH", "ticket"}});
  expect_compiles("strategies/tuned.cl", Op::sum, Type::f32,
                  {{"FINISH", "launch"}, {"VECTOR_WIDTH", "2"}});
  expect_compiles("strategies/exact_cpu.cl", Op::dot, Type::f32);
  EXPECT_FALSE(compile_cuda(embedded_file("timing/gate.cu").text, 90).empty());
}

TEST(CudaKernels, EveryFormCompiles) {
  for (const Geometry& geometry :
       {Geometry::along({4096, 100}, 1), Geometry::along({64, 50'257}, 1),
        Geometry::along({4096, 1001}, 0), Geometry::segments(1 << 20, 1000),
        Geometry::over({30, 40, 50}, {0, 2})}) {
    expect_compiles("strategies/any/exact.cl", Op::std, Type::f32, {}, geometry);
  }
  for (const std::string name : {"atomic", "item_per_output", "group_per_output"}) {
    expect_compiles("strategies/any/" + name + ".cl", Op::argmax, Type::f64, {},
                    Geometry::segments(1000, 10));
  }
}

TEST(CudaKernels, ThoseOfPartialsCompile) {
  for (const auto& [name, problem] :
       {std::pair{"whole", Problem{Op::sum, Type::f32, 1 << 20}},
        {"whole", {Op::dot, Type::f64, 1 << 20}},
        {"outputs", {Op::nanvar, Type::f64, Geometry::along({4096, 100}, 0)}},
        {"outputs", {Op::sum, Type::f16, Geometry::segments(1000, 10)}},
        {"integers", {Op::sum, Type::u64, 100}},
        {"finish", {Op::std, Type::f64, 100}},
        {"finish", {Op::dot, Type::i64, 100}}}) {
    const LaunchPlan plan =
        partial_kernel(name, {problem.op, problem.type}).plan(problem, kHopper, {});
    ASSERT_EQ(plan.refusal, std::nullopt) << name;
    EXPECT_FALSE(compile_cuda(plan.source, 90).empty()) << name;
  }
}

// The types take turns, so that each is met too.
TEST(CudaKernels, EveryOperatorCompiles) {
  std::size_t turn = 0;
  for (const char* file : {"strategies/tuned.cl", "strategies/local_atomic.cl"}) {
    for (const Operator& op : kOperators) {
      while (!is_defined(op.id, kTypes.at(++turn % kTypes.size()).id)) {
      }
      const bool has_no_atomic = op.family == Family::variance || op.family == Family::logsumexp;
      if (has_no_atomic && file != std::string("strategies/tuned.cl")) continue;
      expect_compiles(file, op.id, kTypes.at(turn % kTypes.size()).id);
    }
  }
}

// For a small input, the suite launches one block of few loads, which a large one would crawl
// through.
TEST(CudaKernels, AnExportIsTheSameFromAnySize) {
  const Catalogue catalogue;
  const auto code_exported_at = [&](std::uint64_t n, const std::string& strategy) {
    Record record{{.n = n}, {.strategy = strategy}};
    suit_to_any_size(record.spec, record.workload, kHopper, catalogue);
    record.outcome.params = record.spec.params();
    const auto files = export_case(record, kHopper, catalogue).files;
    const std::string kernel = files.at("sum_f32_" + strategy + ".cu");
    EXPECT_FALSE(compile_cuda(kernel, 90).empty());
    return code_of(kernel + files.at("sum_f32_" + strategy + "_main.cu"));
  };
  for (const char* strategy : {"tuned", "exact"}) {
    EXPECT_EQ(tokens_of(code_exported_at(1 << 10, strategy)),
              tokens_of(code_exported_at(1 << 28, strategy)));
  }
}

}  // namespace
}  // namespace rb
