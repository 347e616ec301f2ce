#pragma once

#include <string>
#include <vector>

#include "core/strategy.h"
#include "inputs/source.h"

namespace rb {

StrategyPtr peer_named(const std::string& name);

// Why the peer refuses the problem on a device that has f64; empty if it does not.
std::string refusal_of(const Strategy& peer, const Problem& problem);

// Has one reducer answer for two different inputs, each at two places in one buffer, with poison
// around and between their elements, and judges the answers by the oracle.
void expect_right_answers(const Strategy& peer, const std::shared_ptr<Device>& device,
                          const Problem& problem);

// The peer's answer for these elements, which lie away from the start of their buffer.
Value answer_of(const Strategy& peer, const std::shared_ptr<Device>& device, Op op,
                const std::vector<float>& elements);

}  // namespace rb
