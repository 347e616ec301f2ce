#include "trial.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "data/generator.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

std::vector<std::byte> bytes_of(const SourcePtr& source) {
  if (!source) return {};
  std::vector<std::byte> bytes(source->size() * info(source->type()).bytes);
  source->read(0, bytes);
  return bytes;
}

// A prepared peer, and a buffer with slots for four arrays.
class Trial {
 public:
  Trial(const Strategy& peer, Device& device, const Problem& problem)
      : problem_(problem),
        element_bytes_(info(problem.type).bytes),
        slot_bytes_((problem.extent() * element_bytes_ / kArrayAlignment + 1) * kArrayAlignment),
        buffer_(device.allocate(4 * slot_bytes_)),
        reducer_(std::get<std::unique_ptr<Reducer>>(peer.prepare(problem, device, {}))) {}

  Value reduce(const Sources& sources, std::uint64_t slot) {
    const std::uint64_t x = place(sources.x, slot);
    const Input input{buffer_.get(), x, sources.y ? place(sources.y, slot + 1) : x};
    reducer_->arm(input);
    reducer_->enqueue(input);
    return reducer_->result().front();
  }

 private:
  std::uint64_t place(const SourcePtr& source, std::uint64_t slot) {
    const std::vector<std::byte> elements = bytes_of(source);
    std::vector<std::byte> spread(slot_bytes_, std::byte{0x7b});  // huge in every type
    for (std::uint64_t i = 0; i < problem_.n; ++i) {
      std::copy_n(&elements[i * element_bytes_], element_bytes_,
                  &spread[(problem_.offset + i * problem_.stride) * element_bytes_]);
    }
    buffer_->write(slot * slot_bytes_, spread);
    return slot * slot_bytes_ / element_bytes_;
  }

  Problem problem_;
  std::uint64_t element_bytes_;
  std::uint64_t slot_bytes_;
  std::unique_ptr<Buffer> buffer_;
  std::unique_ptr<Reducer> reducer_;
};

}  // namespace

StrategyPtr peer_named(const std::vector<StrategyPtr>& peers, const std::string& name) {
  const auto found =
      std::ranges::find_if(peers, [&](const auto& peer) { return peer->info().name == name; });
  if (found == peers.end()) throw std::out_of_range(name);
  return *found;
}

std::string refusal_of(const Strategy& peer, const Problem& problem) {
  return peer.refusal(problem, {.features = {"f64"}}, {}).value_or(Skip{}).reason;
}

void expect_right_answers(const Strategy& peer, Device& device, const Problem& problem) {
  SCOPED_TRACE(fmt::format("{} {} {} n={} stride={} offset={}", peer.info().name,
                           info(problem.op).name, info(problem.type).name, problem.n,
                           problem.stride, problem.offset));
  ASSERT_EQ(refusal_of(peer, problem), "");
  Trial trial(peer, device, problem);
  for (const std::uint64_t slot : {0, 2}) {
    const Sources sources = generate(Distribution::uniform, problem, slot + 1);
    const auto oracle = make_oracle(problem.op, problem.type);
    oracle->add(bytes_of(sources.x), bytes_of(sources.y));
    const Verdict verdict = judge(problem, *sources.x, oracle->finish(),
                                  trial.reduce(sources, slot), peer.info().rules);
    EXPECT_EQ(name_of(verdict.status), "ok") << verdict.reason;
  }
}

Value answer_of(const Strategy& peer, Device& device, Op op, const std::vector<float>& elements) {
  return Trial(peer, device, {op, Type::f32, elements.size()})
      .reduce({source_from(Type::f32, elements)}, 1);
}

}  // namespace rb
