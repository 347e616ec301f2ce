// The mailbox of `tuned`, on a device that may start no work-group while another waits.
#include <gmock/gmock.h>

#include <random>

#include "backends/opencl/opencl.h"
#include "backends/opencl/opencl_device.h"
#include "jit/kernel_strategy.h"

namespace rb {
namespace {

constexpr std::uint64_t kElements = 100'003;

// With the features that the mailbox asks for.
OpenclDevice willing_to_wait() {
  const auto opened = open_opencl(0);
  DeviceInfo info = opened->info();
  info.features.insert("group_wait");
  return {dynamic_cast<OpenclDevice&>(*opened).queue(), info};
}

// The answer's bits, after checking that the state is zero again.
std::uint64_t bits_by(OpenclDevice& device, Op op, const std::string& finish,
                      const std::string& prelude = "") {
  const KernelStrategy tuned({}, {"test.cl", prelude + "#include \"strategies/tuned.cl\"\n"},
                             std::nullopt);
  const Problem problem{op, Type::f32, kElements};
  const auto reducer = std::get<std::shared_ptr<Reducer>>(tuned.prepare(
      problem, device, {{"FINISH", finish}, {"GROUP_SIZE", "4"}, {"GROUPS_PER_UNIT", "11"}}));

  std::vector<float> elements(kElements);
  std::ranges::generate(elements, [random = std::mt19937()]() mutable {
    return std::normal_distribution<float>()(random);
  });
  const Buffer x = device.allocate(problem.element_bytes() + 4);
  device.write(part_of(x, 4, problem.element_bytes()), elements.data());
  const Buffer out = device.allocate_zeros(8);
  const Buffer workspace = device.allocate(reducer->workspace_bytes + 8);
  const Buffer state = device.allocate_zeros(reducer->state_bytes + 8);
  const ArrayView input = part_of(x, 4, problem.element_bytes());
  reducer->enqueue(device,
                   {.x = input, .y = input, .out = out, .workspace = workspace, .state = state});

  std::vector<std::uint8_t> left(state.bytes);
  device.read(state, left.data());
  EXPECT_THAT(left, testing::Each(0));
  std::uint64_t bits = 0;
  device.read(out, &bits);
  return bits;
}

TEST(Mailbox, GivesTheSameBitsWhetherTheCollectorRunsFirstOrLast) {
  const std::string backwards =
      "#undef group_id\n#define group_id() (group_count() - 1 - (u32)get_group_id(0))\n";
  OpenclDevice device = willing_to_wait();
  // Their partials have several words. A mean's run is a pack, and a variance's all of an item's.
  for (const Op op : {Op::mean, Op::var}) {
    const std::uint64_t expected = bits_by(device, op, "launch");
    EXPECT_NE(expected, 0U);
    EXPECT_EQ(bits_by(device, op, "mailbox"), expected);
    EXPECT_EQ(bits_by(device, op, "mailbox", backwards), expected);
  }
}

}  // namespace
}  // namespace rb
