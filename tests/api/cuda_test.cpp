#include <gmock/gmock.h>

#include <thread>

#include "memory.h"

namespace reducebench::test {
namespace {

class Cuda : public testing::Test {
 protected:
  void SetUp() override {
    if (cudaStreamCreate(&stream) != cudaSuccess) GTEST_SKIP() << "needs an NVIDIA GPU";
  }

  static constexpr std::size_t kN = 3'000'001;
  cudaStream_t stream = nullptr;
};

// The queue is new, so its first call must find a workspace and a state during the capture.
TEST_F(Cuda, EnqueueMayBeCapturedInAGraph) {
  for (const char* strategy : {"tuned", "exact", "two_pass", "single_pass"}) {
    const Plan plan(Queue::adopt(stream), {.geometry = kN, .strategy = strategy});
    const Queue queue = Queue::adopt(stream);
    Memory<float> x(queue, std::vector<float>(kN, 1));
    Memory<float> out(queue, {0});
    cudaGraph_t graph = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    plan.enqueue(queue, x.view(), out.view());
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess) << strategy;
    EXPECT_EQ(out.read()[0], 0);

    cudaGraphExec_t runnable = nullptr;
    ASSERT_EQ(cudaGraphInstantiateWithFlags(&runnable, graph, 0), cudaSuccess);
    for (std::size_t zeros = 0; zeros < 3; ++zeros) {
      cudaMemsetAsync(x.view().memory, 0, zeros * sizeof(float), stream);
      cudaGraphLaunch(runnable, stream);
      EXPECT_EQ(out.read()[0], kN - zeros) << strategy;
    }
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
  }
}

TEST_F(Cuda, OnePlanRunsOnManyStreamsAtOnce) {
  const Queue first = Queue::adopt(stream);
  const Plan plan(first, {.geometry = kN, .strategy = "tuned"});
  std::vector<std::thread> threads;
  for (const float value : {1.0F, 2.0F, 3.0F, 4.0F}) {
    threads.emplace_back([&, value] {
      const Queue own = Queue::adopt(cudaStreamPerThread);
      Memory<float> x(own, std::vector<float>(kN, value));
      Memory<float> out(own, std::vector<float>(200));
      for (std::size_t k = 0; k < 200; ++k) plan.enqueue(own, x.view(), out.view(k, 1));
      EXPECT_THAT(out.read(), testing::Each(value * kN));
      std::thread([&] { EXPECT_THROW(own.wait(), UsageError); }).join();
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(Cuda, TheDefaultStreamMayBeAdopted) {
  Memory<float> x(Queue::adopt(stream), {1, 2, 4});
  const Queue queue = Queue::adopt(cudaStream_t{});
  Plan(queue, {.geometry = 2}).enqueue(queue, x.view(0, 2), x.view(2, 1));
  queue.wait();
  EXPECT_EQ(x.read()[2], 3);
}

}  // namespace
}  // namespace reducebench::test
