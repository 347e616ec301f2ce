// The harness, on the host, whose memory the tests can read back.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <set>
#include <thread>

#include "api/internals.h"
#include "backends/host/host.h"
#include "core/machine.h"
#include "core/text.h"
#include "inputs/generator.h"
#include "measure/budget.h"
#include "measure/harness.h"
#include "measure/input_buffer.h"
#include "measure/timing.h"
#include "worker/messages.h"

namespace rb {
namespace {

class OnHost : public testing::Test {
 protected:
  std::vector<float> read(const Input& input, std::int64_t first, std::size_t count) {
    std::vector<float> elements(count);
    device->read(part_of(input.x, first * 4, count * 4), elements.data());
    return elements;
  }

  Heartbeat heartbeat;
  std::shared_ptr<Device> device = open_host();
  InputBuffer buffer{device, heartbeat};
};

TEST_F(OnHost, PoisonLiesAroundAndBetweenTheElements) {
  const Problem problem{Op::sum, Type::f32, {3, 2, 1}};
  buffer.load(problem, generate(Distribution::sequence, problem, 1));
  std::string seen;
  for (const float element : read(buffer.first_copy(), -1, 8)) {
    seen += std::isnan(element) ? "." : std::to_string(static_cast<int>(element));
  }
  EXPECT_EQ(seen, "..1.2.3.");
}

TEST_F(OnHost, ColdCallsGoRoundEveryCopy) {
  constexpr std::uint64_t kSpan = 1 << 20;
  const Problem problem{Op::dot, Type::f32, 1000};
  buffer.reserve(InputLayout(problem, kSpan).total_bytes());
  buffer.load(problem, generate(Distribution::sequence, problem, 1));
  buffer.replicate(kSpan);
  EXPECT_GE(buffer.layout().copies * buffer.layout().copy_bytes, kSpan);
  std::set<std::uint64_t> starts;
  for (std::uint64_t call = 0; call < buffer.layout().copies; ++call) {
    const Input copy = buffer.next_copy();
    starts.insert(copy.x.offset);
    EXPECT_EQ(copy.y.offset % kArrayAlignment, 0);
    EXPECT_EQ(read(copy, 999, 1).front(), 1000);
  }
  EXPECT_EQ(starts.size(), buffer.layout().copies);
}

TEST_F(OnHost, ForecastScalesTheLargestSizeSeen) {
  const StrategyPtr tuned = Catalogue().find("tuned", Backend::host);
  const auto at = [&](std::uint64_t n) { return Subject{*tuned, {}, {Op::sum, Type::f32, n}, 0}; };
  Forecaster forecaster;
  forecaster.remember(at(1 << 20), 0.1);
  EXPECT_EQ(forecaster.excess(at(1 << 21), 0.25, {}, buffer), std::nullopt);
  EXPECT_EQ(forecaster.excess(at(1 << 22), 0.25, {}, buffer), 0.4);
}

// The host's memory, for a device that a test makes up.
struct HostWrapper : Device {
  [[nodiscard]] const DeviceInfo& info() const override { return host->info(); }
  Buffer allocate(std::uint64_t bytes) override { return host->allocate(bytes); }
  void write(const ArrayView& to, const void* from) override { host->write(to, from); }
  void read(const ArrayView& from, void* to) override { host->read(from, to); }
  void copy(const ArrayView& from, const ArrayView& to) override { host->copy(from, to); }
  void fill(const ArrayView& view, Value number) override { host->fill(view, number); }
  void finish() override {}
  std::shared_ptr<Device> host = open_host();
};

TEST(Harness, WarnsOfADeviceThatThrottles) {
  struct HotDevice final : HostWrapper {
    std::optional<std::string> throttling() override { return "it is too hot"; }
  };
  Heartbeat heartbeat;
  Harness harness(std::make_unique<HotDevice>(), heartbeat);
  const CaseGroup group{{.n = 100, .cold = false}, {{.strategy = "tuned"}}};
  EXPECT_EQ(harness.run(group, Catalogue(), {.iterations = 1}, {}).warnings,
            std::vector<std::string>{"host ran below its normal speed: it is too hot"});
}

TEST(Timing, OneSlowCallDoesNotThinOutTheDeviceReadings) {
  struct ClockedHost final : HostWrapper {
    std::optional<double> time_on_device(const std::function<void()>& enqueue) override {
      enqueue();
      return 1e-6;
    }
  };
  struct Stumbler final : Reducer {
    void enqueue(Device& /*device*/, const Operands& /*operands*/) const override {
      if (++calls <= 2) std::this_thread::sleep_for(std::chrono::milliseconds(60));
    }
    mutable unsigned calls = 0;
  };
  struct Stumbling final : Strategy {
    using Strategy::Strategy;
    [[nodiscard]] std::optional<Skip> refusal(const Problem&, const DeviceInfo&,
                                              const Params&) const override {
      return {};
    }
    [[nodiscard]] Prepared prepare(const Problem&, Device&, const Params&) const override {
      return std::make_shared<Stumbler>();
    }
  };
  Heartbeat heartbeat;
  InputBuffer buffer(std::make_shared<ClockedHost>(), heartbeat);
  const Stumbling strategy(StrategyInfo{.peer = true});
  PreparedCase prepared({strategy}, buffer);
  time_interleaved({{&prepared, [] { return Input{}; }, {}}}, {.iterations = 10}, true);
  ASSERT_EQ(prepared.outcome.repetitions.size(), 5);
  for (const Repetition& repetition : prepared.outcome.repetitions) EXPECT_TRUE(repetition.device);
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
      const auto device = Internals::device_of(Queue::open(info.id));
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
  const Reply reply = decode<Reply>(encode(Reply(GroupReport{{outcome}, {"careful"}})));
  const Outcome& back = std::get<GroupReport>(reply).outcomes.at(0);
  EXPECT_EQ(back.reason, outcome.reason);
  EXPECT_EQ(back.ulp_error, INFINITY);
  EXPECT_EQ(back.seconds, std::nullopt);
  EXPECT_EQ(back.repetitions.at(0).wall, 0.5);
}

}  // namespace
}  // namespace rb
