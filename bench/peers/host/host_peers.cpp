#include "peers/host/host_peers.h"

#include "peers/host/openblas.h"
#include "peers/host/standard_library.h"

namespace rb {

std::vector<StrategyPtr> host_peers() {
  return {host::std_accumulate_peer(), host::std_reduce_peer(), host::openblas_peer()};
}

}  // namespace rb
