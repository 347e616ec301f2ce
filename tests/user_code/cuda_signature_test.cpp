#include <gmock/gmock.h>

#include "core/machine.h"
#include "core/names.h"
#include "user_code/arguments.h"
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

TEST(UserCuda, AnErrorNamesTheFileAndLine) {
  const std::string source = "#line 1 \"mine.cu\"\n__global__ void k() {\n  oops;\n}\n";
  EXPECT_THAT([&] { compile_user_cuda(source, "", kArchitecture); },
              ThrowsMessage<BuildError>(HasSubstr("mine.cu(2)")));
}

}  // namespace
}  // namespace rb
