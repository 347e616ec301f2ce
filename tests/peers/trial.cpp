#include "trial.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "inputs/generator.h"
#include "measure/verification.h"
#include "peers/peers.h"

namespace rb {

StrategyPtr peer_named(const std::string& name) {
  const auto all = peers();
  const auto found =
      std::ranges::find_if(all, [&](const auto& peer) { return peer->info().name == name; });
  if (found == all.end()) throw std::out_of_range(name);
  return *found;
}

std::string refusal_of(const Strategy& peer, const Problem& problem) {
  return peer.refusal(problem, {.features = {"f64"}}, {}).value_or(Skip{}).reason;
}

void expect_right_answers(const Strategy& peer, const std::shared_ptr<Device>& device,
                          const Problem& problem) {
  SCOPED_TRACE(fmt::format("{} {} {} n={} stride={} offset={}", peer.info().name,
                           info(problem.op).name, info(problem.type).name, problem.n(),
                           problem.stride(), problem.offset()));
  ASSERT_EQ(refusal_of(peer, problem), "");
  Heartbeat heartbeat;
  InputBuffer buffer(device, heartbeat);
  const std::uint64_t two_copies = 2 * InputLayout(problem).copy_bytes;
  buffer.reserve(InputLayout(problem, two_copies).total_bytes());
  PreparedCase prepared({peer, {}, problem}, buffer);
  for (const std::uint64_t seed : {1, 3}) {
    Verifier verifier(buffer, problem, generate(Distribution::uniform, problem, seed),
                      kDefaultTolerance);
    verifier.examine(prepared);
    buffer.replicate(two_copies);
    verifier.judge(prepared, prepared.call(buffer.next_copy()).value);
    EXPECT_EQ(name_of(prepared.outcome.status), "ok") << prepared.outcome.reason;
  }
}

Value answer_of(const Strategy& peer, const std::shared_ptr<Device>& device, Op op,
                const std::vector<float>& elements) {
  Heartbeat heartbeat;
  InputBuffer buffer(device, heartbeat);
  const Problem problem{op, Type::f32, elements.size()};
  buffer.load(problem, {source_from(Type::f32, elements)});
  return PreparedCase({peer, {}, problem}, buffer).call(buffer.first_copy()).value;
}

}  // namespace rb
