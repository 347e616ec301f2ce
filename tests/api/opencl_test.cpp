#include <gmock/gmock.h>

#include "memory.h"

namespace reducebench::test {
namespace {

// A caller's own queue, in the context of `beside`.
Queue adopt_beside(const Queue& beside, cl_command_queue_properties properties) {
  cl_context context = nullptr;
  cl_device_id device = nullptr;
  clGetCommandQueueInfo(beside.opencl_queue(), CL_QUEUE_CONTEXT, sizeof(cl_context), &context,
                        nullptr);
  clGetCommandQueueInfo(beside.opencl_queue(), CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                        nullptr);
  const std::shared_ptr<_cl_command_queue> commands(
      clCreateCommandQueue(context, device, properties, nullptr), clReleaseCommandQueue);
  return Queue::adopt(commands.get());
}

TEST(Opencl, APlanRunsOnAnyQueueOfItsContextAndOnNoOther) {
  const Queue first = Queue::open("opencl:0");
  const Plan plan(first, {.geometry = 1 << 20, .strategy = "two_pass"});
  const Queue unordered = adopt_beside(first, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Memory<float> ones(unordered, std::vector<float>(1 << 20, 1));
  Memory<float> twos(unordered, std::vector<float>(1 << 20, 2));
  Memory<float> out(unordered, {0, 0});
  plan.enqueue(unordered, ones.view(), out.view(0, 1));
  plan.enqueue(unordered, twos.view(), out.view(1, 1));
  EXPECT_THAT(out.read(), testing::ElementsAre(1 << 20, 2 << 20));
  EXPECT_THROW(plan.enqueue(Queue::open("opencl:0"), ones.view(), out.view()), UsageError);
}

// The queue is held up by an event that is set only afterwards, so any wait would never end.
TEST(Opencl, NeitherPlanningNorEnqueuingWaitsForTheQueue) {
  const Queue queue = adopt_beside(Queue::open("opencl:0"), 0);
  cl_context context = nullptr;
  clGetCommandQueueInfo(queue.opencl_queue(), CL_QUEUE_CONTEXT, sizeof(cl_context), &context,
                        nullptr);
  cl_event gate = clCreateUserEvent(context, nullptr);
  clEnqueueBarrierWithWaitList(queue.opencl_queue(), 1, &gate, nullptr);
  Memory<float> x(queue, std::vector<float>(1 << 20, 1));
  Memory<float> out(queue, {0, 0});
  Plan(queue, {.geometry = 1 << 20}).enqueue(queue, x.view(), out.view(0, 1));
  Plan(queue, {.geometry = 1 << 20, .strategy = "tuned"}).enqueue(queue, x.view(), out.view(1, 1));
  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);
  EXPECT_THAT(out.read(), testing::Each(1 << 20));
}

TEST(Opencl, AViewMustLieWithinItsBuffer) {
  const Queue queue = Queue::open("opencl:0");
  Memory<float> x(queue, {1, 2, 3});
  EXPECT_THAT([&] { Plan(queue, {.geometry = 3}).enqueue(queue, x.view(1, 3), x.view(0, 1)); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("past the end")));
}

}  // namespace
}  // namespace reducebench::test
