#include <limits>
#include <numeric>

#include "catalogue/catalogue.h"
#include "core/machine.h"
#include "core/names.h"
#include "core/thread_pool.h"
#include "host_input.h"
#include "inputs/generator.h"

namespace rb::test {
namespace {

TEST(HostDevice, DescribesTheProcessor) {
  const DeviceInfo host = describe_host();
  EXPECT_EQ(host.id, "host");
  EXPECT_EQ(host.physical_id, "cpu");
  EXPECT_TRUE(host.is_cpu());
  EXPECT_TRUE(host.has("f64"));
  EXPECT_FALSE(host.name.empty());
  EXPECT_EQ(host.limits.compute_units, default_threads());
  EXPECT_GT(host.limits.max_allocation_bytes, 0U);
}

TEST(HostBuffer, IsAligned) {
  for (const std::uint64_t bytes : {0, 1, 5000, 3 << 20}) {
    const Buffer buffer = host_device().allocate(bytes);
    EXPECT_EQ(buffer.bytes, bytes);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.memory) % kArrayAlignment, 0U);
  }
}

TEST(HostBuffer, CopiesEveryByteOnSeveralThreads) {
  std::vector<std::uint32_t> words(300'001);
  std::iota(words.begin(), words.end(), 1);
  const auto bytes = std::as_bytes(std::span(words));
  const Buffer buffer = host_device().allocate(2 * bytes.size() + 8);
  host_device().write(part_of(buffer, 3, bytes.size()), bytes.data());
  host_device().copy(part_of(buffer, 3, bytes.size()),
                     part_of(buffer, bytes.size() + 4, bytes.size()));
  std::vector<std::uint32_t> copy(words.size() + 1, 7);
  host_device().read(part_of(buffer, bytes.size() + 4, bytes.size() + 4), copy.data());
  words.push_back(0);
  EXPECT_TRUE(copy == words);
}

TEST(HostBuffer, RefusesWhatDoesNotFit) {
  EXPECT_THROW(host_device().allocate(2 * available_memory()), OutOfMemory);
}

// A probe that skipped words would set a ceiling that nothing can reach.
TEST(HostReadProbe, ReadsEveryWordInEveryShape) {
  const Strategy* probe = &read_probe(Backend::host);
  for (const std::uint64_t n : {0, 5, 128, 1000, 100'003}) {
    const Problem problem{Op::bit_xor, Type::u32, n};
    const Sources sources = generate(Distribution::uniform, problem, 1);
    const Parameter streams = probe->parameters(problem, host_device().info(), {}).at(0);
    HostInput input(problem, sources);
    for (Params params : shapes({1, 3})) {
      for (const std::string& count : streams.candidates) {
        params[streams.name] = count;
        EXPECT_EQ(input.run(*probe, params), truth(problem, sources).value)
            << describe(problem, params);
      }
    }
  }
}

}  // namespace
}  // namespace rb::test
