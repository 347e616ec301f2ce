// The harness, on the host, whose memory the tests can read back.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <set>
#include <thread>

#include "core/machine.h"
#include "core/text.h"
#include "data/generator.h"
#include "suite/devices.h"
#include "suite/lab/arena.h"
#include "suite/lab/budget.h"
#include "suite/lab/timing.h"
#include "suite/worker/messages.h"

namespace rb {
namespace {

class OnHost : public testing::Test {
 protected:
  std::vector<float> read(const Input& input, std::int64_t first, std::size_t count) {
    std::vector<float> elements(count);
    input.buffer->read((input.x + first) * 4, std::as_writable_bytes(std::span(elements)));
    return elements;
  }

  Heartbeat heartbeat;
  std::unique_ptr<Device> device = open_device(survey_backend(Backend::host, {}).devices.at(0));
  Arena arena{*device, heartbeat};
};

TEST_F(OnHost, PoisonLiesAroundAndBetweenTheElements) {
  const Problem problem{Op::sum, Type::f32, 3, 2, 1};
  arena.load(problem, generate(Distribution::sequence, problem, 1));
  std::string seen;
  for (const float element : read(arena.first_copy(), -1, 8)) {
    seen += std::isnan(element) ? "." : std::to_string(static_cast<int>(element));
  }
  EXPECT_EQ(seen, "..1.2.3.");
}

TEST_F(OnHost, ColdCallsGoRoundEveryCopy) {
  constexpr std::uint64_t kSpan = 1 << 20;
  const Problem problem{Op::dot, Type::f32, 1000};
  arena.reserve(Layout(problem, kSpan).total_bytes());
  arena.load(problem, generate(Distribution::sequence, problem, 1));
  arena.replicate(kSpan);
  EXPECT_GE(arena.layout().copies * arena.layout().copy_bytes, kSpan);
  std::set<std::uint64_t> starts;
  for (std::uint64_t call = 0; call < arena.layout().copies; ++call) {
    const Input copy = arena.next_copy();
    starts.insert(copy.x);
    EXPECT_EQ(copy.y * 4 % kArrayAlignment, 0);
    EXPECT_EQ(read(copy, 999, 1).front(), 1000);
  }
  EXPECT_EQ(starts.size(), arena.layout().copies);
}

TEST_F(OnHost, ForecastScalesTheLargestSizeSeen) {
  const StrategyPtr tuned = Catalogue().find("tuned", Backend::host);
  const auto at = [&](std::uint64_t n) {
    return Forecaster::Subject{*tuned, {}, {Op::sum, Type::f32, n}, 0};
  };
  Forecaster forecaster;
  forecaster.remember(at(1 << 20), 0.1);
  EXPECT_EQ(forecaster.excess(at(1 << 21), 0.25, {}, arena), std::nullopt);
  EXPECT_EQ(forecaster.excess(at(1 << 22), 0.25, {}, arena), 0.4);
}

// The host's memory, for a device that a test makes up.
struct HostWrapper : Device {
  [[nodiscard]] const DeviceInfo& info() const override { return host->info(); }
  std::unique_ptr<Buffer> allocate(std::uint64_t bytes) override { return host->allocate(bytes); }
  std::unique_ptr<Device> host = open_device(survey_backend(Backend::host, {}).devices.at(0));
};

TEST(Lab, WarnsOfADeviceThatThrottles) {
  struct HotDevice final : HostWrapper {
    std::optional<std::string> throttling() override { return "it is too hot"; }
  };
  Heartbeat heartbeat;
  Lab lab(std::make_unique<HotDevice>(), heartbeat);
  const Group group{{.n = 100, .cold = false}, {{.strategy = "tuned"}}};
  EXPECT_EQ(lab.run(group, Catalogue(), {.iterations = 1}, {}).warnings,
            std::vector<std::string>{"host ran below its normal speed: it is too hot"});
}

TEST(Timing, OneSlowCallDoesNotThinOutTheDeviceReadings) {
  struct ClockedHost final : HostWrapper {
    std::optional<double> time_on_device(const std::function<void()>& enqueue) override {
      enqueue();
      return 1e-6;
    }
  } device;
  struct Stumbler final : Reducer {
    void arm(const Input&) override {}
    void enqueue(const Input&) override {
      if (++calls <= 2) std::this_thread::sleep_for(std::chrono::milliseconds(60));
    }
    Result result() override { return {Type::u32, std::as_bytes(std::span(&calls, 1))}; }
    unsigned calls = 0;
  };
  struct Stumbling final : Strategy {
    using Strategy::Strategy;
    [[nodiscard]] std::optional<Skip> refusal(const Problem&, const DeviceInfo&,
                                              const Params&) const override {
      return {};
    }
    [[nodiscard]] Prepared prepare(const Problem&, Device&, const Params&) const override {
      return std::make_unique<Stumbler>();
    }
  };
  Heartbeat heartbeat;
  Arena arena(device, heartbeat);
  Contender contender(Stumbling(StrategyInfo{}), {}, {}, arena);
  time_interleaved({{&contender, [] { return Input{}; }, {}}}, {.iterations = 10}, true);
  ASSERT_EQ(contender.outcome.repetitions.size(), 5);
  for (const Repetition& repetition : contender.outcome.repetitions) EXPECT_TRUE(repetition.device);
}

// Otherwise two buffers could be promised the same memory, and the process be killed for it.
TEST(SharedMemory, IsTakenWhenItIsAllocated) {
  const auto resident_bytes = [] {
    return std::stoll(split(*read_file("/proc/self/statm"), ' ').at(1)) * sysconf(_SC_PAGESIZE);
  };
  constexpr std::int64_t kBytes = 64 << 20;
  for (const Backend backend : {Backend::host, Backend::opencl}) {
    for (const DeviceInfo& info : survey_backend(backend, {}).devices) {
      if (!info.is_cpu()) continue;
      const auto device = open_device(info);
      const auto before = resident_bytes();
      const auto buffer = device->allocate(kBytes);
      EXPECT_GT(resident_bytes() - before, kBytes * 9 / 10) << info.id;
    }
  }
}

TEST(ColdSpan, IsFourCachesOr256MiB) {
  DeviceInfo device{.limits = {.memory_bytes = 1ULL << 36, .max_allocation_bytes = 1ULL << 34}};
  EXPECT_EQ(cold_span(device), 256 << 20);
  device.limits.cache_bytes = 100 << 20;
  EXPECT_EQ(cold_span(device), 400 << 20);
}

TEST(Messages, CarryWhatJsonCannot) {
  Outcome outcome{.reason = "not UTF-8: \xff", .ulp_error = INFINITY};
  outcome.repetitions.push_back({3, 0.5, 0.25, std::nullopt});
  const Reply reply = decode_reply(encode(Reply(GroupReport{{outcome}, {"careful"}})));
  const Outcome& back = std::get<GroupReport>(reply).outcomes.at(0);
  EXPECT_EQ(back.reason, outcome.reason);
  EXPECT_EQ(back.ulp_error, INFINITY);
  EXPECT_EQ(back.seconds, std::nullopt);
  EXPECT_EQ(back.repetitions.at(0).wall, 0.5);
}

}  // namespace
}  // namespace rb
