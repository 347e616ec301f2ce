#include "peers/common/peers.h"

#include <fmt/format.h>

#include <utility>

namespace rb {
namespace {

class MissingPeer final : public Strategy {
 public:
  MissingPeer(StrategyInfo info, Skip skip) : Strategy(std::move(info)), skip_(std::move(skip)) {}

  [[nodiscard]] std::optional<Skip> refusal(const Problem&, const DeviceInfo&,
                                            const Params&) const override {
    return skip_;
  }
  [[nodiscard]] Prepared prepare(const Problem&, Device&, const Params&) const override {
    return skip_;
  }

 private:
  Skip skip_;
};

}  // namespace

StrategyPtr missing_peer(StrategyInfo info, std::string how_to_get_it) {
  Skip skip{info.library + " was not built in: " + std::move(how_to_get_it), Reason::not_built};
  info.version.clear();
  return std::make_shared<MissingPeer>(std::move(info), std::move(skip));
}

Skip not_offered(std::string_view library, const Problem& problem) {
  return {fmt::format("{} offers no {} of {}", library, info(problem.op).name,
                      info(problem.type).name)};
}

}  // namespace rb
