#include <limits>
#include <numeric>

#include "backends/host/buffer.h"
#include "bench.h"
#include "core/error.h"
#include "core/machine.h"
#include "data/generator.h"

namespace rb::test {
namespace {

TEST(HostDevice, DescribesTheProcessor) {
  const DeviceInfo host = describe_host();
  EXPECT_EQ(host.id, "host");
  EXPECT_EQ(host.physical_id, "cpu");
  EXPECT_TRUE(host.is_cpu());
  EXPECT_TRUE(host.has("f64"));
  EXPECT_FALSE(host.name.empty());
  EXPECT_EQ(host.limits.compute_units, usable_cpus());
  EXPECT_GT(host.limits.max_allocation_bytes, 0U);
}

TEST(HostBuffer, IsAligned) {
  for (const std::uint64_t bytes : {0, 1, 5000, 3 << 20}) {
    const host::HostBuffer buffer(bytes, 2);
    EXPECT_EQ(buffer.size(), bytes);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % kArrayAlignment, 0U);
  }
}

TEST(HostBuffer, CopiesEveryByteOnSeveralThreads) {
  std::vector<std::uint32_t> words(300'001);
  std::iota(words.begin(), words.end(), 1);
  const auto bytes = std::as_bytes(std::span(words));
  host::HostBuffer buffer(2 * bytes.size() + 8, 3);
  buffer.write(3, bytes);
  buffer.copy_within(3, bytes.size() + 4, bytes.size());

  std::vector<std::uint32_t> copy(words.size() + 1, 7);
  buffer.read(bytes.size() + 4, std::as_writable_bytes(std::span(copy)));
  words.push_back(0);
  EXPECT_TRUE(copy == words);
}

TEST(HostBuffer, RefusesWhatDoesNotFit) {
  EXPECT_THROW(host_device().allocate(2 * available_memory()), OutOfMemory);
  const auto buffer = host_device().allocate(8);
  EXPECT_THROW(buffer->write(1, std::array<std::byte, 8>{}), DeviceError);
  EXPECT_THROW(buffer->copy_within(std::numeric_limits<std::uint64_t>::max(), 0, 2), DeviceError);
}

// A probe that skipped words would set a ceiling that nothing can reach.
TEST(HostReadProbe, ReadsEveryWordInEveryShape) {
  const auto probe = host_read_probe();
  for (const std::uint64_t n : {0, 5, 128, 1000, 100'003}) {
    const Problem problem{Op::bit_xor, Type::u32, n};
    const Sources sources = generate(Distribution::uniform, problem, 1);
    const Parameter streams = probe->parameters(problem, host_device().info(), {}).at(0);
    Bench bench(problem, sources);
    for (Params params : shapes({1, 3})) {
      for (const std::string& count : streams.candidates) {
        params[streams.name] = count;
        EXPECT_EQ(bench.run(*probe, params), truth(problem, sources).value)
            << describe(problem, params);
      }
    }
  }
}

}  // namespace
}  // namespace rb::test
