#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "conformance/check_program.h"
#include "conformance/device_checks.h"

namespace rb {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t kRounds = 8;

CheckProgram basics(KernelDevice& device) {
  return {device, "basics.cl", Type::u32, {{"ROUNDS", std::to_string(kRounds)}}};
}

Words counting_from(std::uint32_t first, std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

// Fails on the first word that differs.
CheckOutcome compare(const Words& expected, const Words& got, std::string reason) {
  const auto [right, wrong] = std::ranges::mismatch(expected, got);
  if (right == expected.end()) return {};
  return {CheckStatus::failed, std::move(reason), std::to_string(*right), std::to_string(*wrong)};
}

CheckOutcome counter(KernelDevice& device) {
  constexpr std::uint32_t kItems = 65536;
  const std::uint32_t group_size = check_group_size(device.info());
  DeviceVector count(device, Words{0});
  DeviceVector tickets(device, Words(kItems, kPoisonWord));
  basics(device).launch("counter", kItems / group_size, group_size, count, tickets);

  CheckOutcome total =
      compare({kItems}, count.read(),
              fmt::format("a counter is wrong after one increment by each item of {} groups of {}",
                          kItems / group_size, group_size));
  if (total.status != CheckStatus::passed) return total;
  Words drawn = tickets.read();
  std::ranges::sort(drawn);
  return compare(counting_from(0, kItems), drawn, "the increments did not return each count once");
}

Words after_exchange(Words values, std::uint32_t group_size) {
  for (std::uint32_t round = 0; round < kRounds; ++round) {
    const Words slots = values;
    for (std::size_t item = 0; item < values.size(); ++item) {
      const std::size_t id = item % group_size;
      values[item] =
          30 * slots[item] + slots[item - id + (group_size - 1 - id + round) % group_size];
    }
  }
  return values;
}

CheckOutcome exchange(KernelDevice& device, bool global) {
  constexpr std::uint32_t kGroups = 8;
  const std::uint32_t group_size = check_group_size(device.info());
  const Words start = counting_from(1, kGroups * group_size);
  DeviceVector values(device, start);
  DeviceVector slots(device, Words(start.size(), kPoisonWord));
  if (global) {
    basics(device).launch("exchange_in_global", kGroups, group_size, values, slots);
  } else {
    basics(device).launch("exchange_in_local", kGroups, group_size, values);
  }
  return compare(after_exchange(start, group_size), values.read(),
                 fmt::format("values passed through {} memory between barriers arrived wrong",
                             global ? "global" : "local"));
}

CheckOutcome sum_of_squares(KernelDevice& device) {
  constexpr std::uint32_t kN = 100;
  const std::uint32_t group_size = check_group_size(device.info());
  DeviceVector total(device, Words{0});
  DeviceVector x(device, counting_from(1, kN));
  basics(device).launch("sum_of_squares", ceil_div(kN, group_size), group_size, total, x, kN);
  return compare({kN * (kN + 1) * (2 * kN + 1) / 6}, total.read(),
                 "the sum of the squares of 1..100 is not its closed form");
}

// The floats are given by their bits, which no mode of the host's own arithmetic can flush.
CheckOutcome subnormals(KernelDevice& device) {
  constexpr std::uint32_t kSubnormal = 714;  // 1e-42
  constexpr std::uint32_t kSmallestNormal = 1 << 23;
  DeviceVector x(device, Words{kSubnormal, kSmallestNormal});
  basics(device).launch("subnormals", 1, 1, x);
  const Words expected = {2 * kSubnormal, kSmallestNormal / 2};
  const Words got = x.read();
  if (got == expected) return {};
  const auto text = [](const Words& bits) {
    return fmt::format("{} and {}", Value{Type::f32, bits[0]}.text(),
                       Value{Type::f32, bits[1]}.text());
  };
  return {CheckStatus::warning, "f32 subnormals do not survive arithmetic", text(expected),
          text(got)};
}

CheckOutcome long_loop(KernelDevice& device) {
  constexpr std::uint32_t kTurns = 70000;  // some drivers end loops at 65,535
  DeviceVector out(device, Words{kPoisonWord});
  basics(device).launch("long_loop", 1, 1, out, kTurns);

  Words states = {0};
  while (states.size() <= kTurns) {
    states.push_back((states.back() ^ states.back() >> 7) * 2654435761U + 1);
  }
  const std::uint32_t got = out.read().front();
  if (got == states.back()) return {};
  const auto reached = std::ranges::find(states, got);
  if (reached == states.end()) {
    return compare({states.back()}, {got}, "a long loop ended on a value that it never holds");
  }
  return {CheckStatus::warning, "the driver silently ends long loops early",
          fmt::format("{} turns", kTurns), fmt::format("{} turns", reached - states.begin())};
}

}  // namespace

std::vector<DeviceCheck> device_checks() {
  std::vector<DeviceCheck> checks = {
      {"counter", counter},
      {"barrier", [](KernelDevice& device) { return exchange(device, false); }},
      {"global_barrier", [](KernelDevice& device) { return exchange(device, true); }},
      {"sum_of_squares", sum_of_squares},
      {"subnormals", subnormals},
      {"long_loop", long_loop}};
  add_barrier_loop_checks(checks);
  add_atomic_checks(checks);
  return checks;
}

}  // namespace rb
