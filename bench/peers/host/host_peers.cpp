#include "peers/common/peers.h"

#include "peers/host/adapters.h"

namespace rb {

std::vector<StrategyPtr> host_peers() {
  return {host::std_accumulate_peer(), host::std_reduce_peer(), host::openblas_peer()};
}

}  // namespace rb
