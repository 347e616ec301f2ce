// Each mistake of a caller is a typed exception that names the cause.

#include <gmock/gmock.h>
#include <reducebench/reduce.h>

#include <vector>

namespace reducebench {
namespace {

#define EXPECT_REFUSAL(Kind, cause, ...) \
  EXPECT_THAT([&] { __VA_ARGS__; }, testing::ThrowsMessage<Kind>(testing::HasSubstr(cause)))

TEST(Refusal, OfAQueue) {
  EXPECT_REFUSAL(UsageError, "write host, cuda:N", Queue::open("gpu"));
  EXPECT_REFUSAL(DeviceError, "there is no opencl:99", Queue::open("opencl:99"));
  EXPECT_THROW(Queue::open("cuda:99"), DeviceError);
  EXPECT_REFUSAL(UsageError, "null", Queue::adopt(static_cast<_cl_command_queue*>(nullptr)));
}

TEST(Refusal, OfAPlan) {
  const auto plan = [](const Reduction& reduction) { Plan(Queue::open("host"), reduction); };
  EXPECT_REFUSAL(UsageError, "xor is not defined on f32", plan({Op::bit_xor}));
  EXPECT_REFUSAL(UsageError, "must be i32 or i64", plan({.type = Type::i32, .result = Type::f64}));
  EXPECT_REFUSAL(UsageError, "must be f32", plan({.op = Op::max, .result = Type::f64}));
  EXPECT_REFUSAL(UsageError, "tuned, compensated, exact", plan({.strategy = "tree"}));
  EXPECT_REFUSAL(UsageError, "no parameter TREADS", plan({.params = {{"TREADS", "2"}}}));
  EXPECT_REFUSAL(UsageError, "THREADS=many", plan({.params = {{"THREADS", "many"}}}));
  EXPECT_REFUSAL(Unsupported, "real floats", plan({.op = Op::max, .strategy = "exact"}));
  EXPECT_REFUSAL(UsageError, "sum takes no ddof", plan({.ddof = 1}));
  EXPECT_REFUSAL(UsageError, "reach 3 elements back", Geometry(4, -1, 2));
  EXPECT_REFUSAL(UsageError, "axis 1 is named twice", Geometry::over({4, 8}, {1, -1}));
  EXPECT_REFUSAL(UsageError, "as many strides", Geometry::over({4, 8}, {1}, {1}));
  EXPECT_REFUSAL(UsageError, "integers, not f32", Geometry::segments(8, 2, Type::f32));
  EXPECT_REFUSAL(UsageError, "no axis 2", Geometry::along({4, 8}, 2));
  EXPECT_REFUSAL(UsageError, "2^56", Geometry::along({1ULL << 32, 1ULL << 32, 4}, 2));
  EXPECT_REFUSAL(UsageError, "2^56", Geometry::over({2, 2}, {0, 1}, {1LL << 56, 1LL << 56}));
  EXPECT_REFUSAL(UsageError, "absent.json: it cannot be read", load_tuning("absent.json"));
}

TEST(Refusal, OfACall) {
  const Queue host = Queue::open("host");
  const Plan plan(host, {.geometry = {3, 2}});
  std::vector<float> x(5);
  std::vector<float> out(1);
  EXPECT_REFUSAL(UsageError, "x has 16 bytes, and the plan needs 20",
                 plan.enqueue(host, std::span(x).first(4), out));
  EXPECT_REFUSAL(UsageError, "x holds f64", plan.enqueue(host, std::vector<double>(5), out));
  EXPECT_REFUSAL(UsageError, "x is cuda memory",
                 plan.enqueue(host, ArrayView::cuda(x.data(), 5), out));
  EXPECT_REFUSAL(UsageError, "x is not aligned",
                 plan.enqueue(host, std::span(reinterpret_cast<char*>(x.data()) + 1, 20), out));
  EXPECT_REFUSAL(UsageError, "sum takes one array", plan.enqueue(host, {x, x}, out));
  EXPECT_REFUSAL(UsageError, "const", plan.enqueue(host, x, std::as_const(out)));
  EXPECT_REFUSAL(UsageError, "the workspace has 4 bytes", plan.enqueue(host, x, out, out));
  EXPECT_REFUSAL(UsageError, "another device", plan.enqueue(Queue::open("opencl:0"), x, out));
  EXPECT_REFUSAL(UsageError, "x has 5 elements and y has 1", dot(x, out));
}

}  // namespace
}  // namespace reducebench
