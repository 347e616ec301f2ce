#include <gmock/gmock.h>

#include <cstdlib>

#include "core/machine.h"
#include "core/names.h"
#include "user_code/arguments.h"
#include "user_code/conventions.h"
#include "user_code/signature.h"

namespace rb {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr int kArchitecture = 80;

TEST(UserCuda, TheStarterMatchesTheDefaultArguments) {
  const std::string source = "#define ITEMS 2\n" + read_file(RB_EXAMPLES "/starter.cu").value();
  const UserCuda built = compile_user_cuda(source, "", kArchitecture);
  EXPECT_THAT(built.machine_code, HasSubstr(built.symbol));
  const Arguments arguments(Arguments::default_for(Op::sum, false));
  EXPECT_NO_THROW(arguments.require_match(built.signature, {}, Backend::cuda));
  EXPECT_THROW(arguments.require_match(built.signature, {Op::sum, Type::i32}, Backend::cuda),
               UsageError);
}

TEST(UserCuda, TheStarterForRowsMatchesThoseOfAMatrix) {
  const UserCuda built =
      compile_user_cuda(read_file(RB_EXAMPLES "/starter_rows.cu").value(), "", kArchitecture);
  EXPECT_NO_THROW(Arguments(Arguments::default_for(Op::sum, true))
                      .require_match(built.signature, {}, Backend::cuda));
}

TEST(UserCuda, ReadsTheSignatureOfATemplateAmongTheUsualHeaders) {
  const std::string source = R"(
    #include <cuda_runtime.h>
    #include <cuda_fp16.h>
    #include <float.h>
    #include <math.h>
    #include <stdio.h>
    #include <cstdint>
    // __global__ void commented_out() {}
    extern "C" __global__ void other() {}
    namespace mine {
    template <class T, int kSize>
    __global__ void __launch_bounds__(kSize) fold(const T* __restrict__ x, std::uint32_t n,
        const float4* y, volatile unsigned long long* out, int64_t k) { *out = FLT_MAX < INFINITY; }
    })";
  std::vector<std::string> types;
  const UserCuda built = compile_user_cuda(source, "mine::fold<__half,64>", kArchitecture);
  for (const KernelParameter& parameter : built.signature.parameters) {
    types.push_back(parameter.type + (parameter.kind == KernelParameter::Kind::value ? "" : "*"));
  }
  EXPECT_THAT(types, ElementsAre("half*", "uint", "float4*", "ulong*", "long"));
  EXPECT_EQ(compile_user_cuda(source, "other", kArchitecture).symbol, "other");
  EXPECT_THAT([&] { compile_user_cuda(source, "", kArchitecture); },
              ThrowsMessage<UsageError>(HasSubstr("from other, fold")));
}

TEST(UserCuda, Bfloat16IsNotTakenForF16) {
  const std::string source = R"(
    #include <cuda_bf16.h>
    template <class T> __global__ void fold(const T* x, float* out) {}
    template __global__ void fold<__nv_bfloat162>(const __nv_bfloat162*, float*);)";
  const Signature found =
      compile_user_cuda(source, "fold<__nv_bfloat162>", kArchitecture).signature;
  EXPECT_EQ(found.lanes(), 2);
  const Arguments arguments("x,out");
  EXPECT_NO_THROW(arguments.require_match(found, {Op::sum, Type::bf16}, Backend::cuda));
  EXPECT_THROW(arguments.require_match(found, {Op::sum, Type::f16}, Backend::cuda), UsageError);
  EXPECT_THAT([&] { compile_user_cuda(source, "other", kArchitecture); },
              ThrowsMessage<UsageError>(::testing::EndsWith("from fold")));
}

constexpr const char* kWholeProgram = R"(
    #include <iostream>
    #include <vector>
    template <class T>
    static __global__ void total(T* sum, unsigned count, const T* values) {
      extern __shared__ int cells[];
      cells[threadIdx.x] = values[blockIdx.x * blockDim.x + threadIdx.x];
      atomicAdd(sum, cells[threadIdx.x]);
    }
    int main() { std::cout << std::vector<int>(3).size(); })";

TEST(UserCuda, AWholeProgramCompilesAndItsSignatureGivesTheFlags) {
  if (std::system("command -v nvcc") != 0) GTEST_SKIP() << "no nvcc";  // NOLINT(cert-env33-c)
  const UserCuda built = compile_user_cuda(kWholeProgram, "total<int>", kArchitecture);
  EXPECT_THAT(built.symbol, HasSubstr("totalIiE"));
  EXPECT_THAT(built.machine_code, HasSubstr(built.symbol));
  EXPECT_EQ(built.signature.parameters.at(1).name, "count");

  const ConventionSearch search{.file = {.language = Backend::cuda, .text = kWholeProgram}};
  const Conventions conventions(search,
                                {built.signature, 0, {{"GROUP_SIZE", "256"}, {"ITEMS", "1"}}});
  EXPECT_EQ(conventions.all().at(0),
            (Convention{Op::sum, Type::i32, "out,n32,x,scratch", Finish::direct}));
}

TEST(UserCuda, DynamicSharedMemoryIsGivenThoughTheArgumentsLeaveItOut) {
  const auto completed = [](const std::string& code) {
    return with_dynamic_shared("x,out", Backend::cuda, code);
  };
  EXPECT_EQ(completed("void k() { extern volatile __shared__ int a[]; }"), "x,out,scratch");
  EXPECT_EQ(completed("extern \"C\" void k() { __shared__ int a[8]; }"), "x,out");
}

TEST(UserCuda, AnErrorNamesTheFileAndLine) {
  const std::string source = "#line 1 \"mine.cu\"\n__global__ void k() {\n  oops;\n}\n";
  EXPECT_THAT([&] { compile_user_cuda(source, "", kArchitecture); },
              ThrowsMessage<BuildError>(HasSubstr("mine.cu(2)")));
}

}  // namespace
}  // namespace rb
