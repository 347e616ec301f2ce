
#include <utility>

#include "peers/common/peers.h"
#include "peers/opencl/support.h"

namespace rb {
namespace {

StrategyPtr clblast_if_built() {
  StrategyInfo info{.name = "clblast",
                    .description = "CLBlast's level-1 routines",
                    .backends = {Backend::opencl},
                    .rules = {.any_tied_index = true, .nan_undefined = true},
                    .peer = true,
                    .library = "CLBlast",
                    .usage = "clblast::Sum, Dot, Asum, Nrm2, Min, Max or Amax"};
#if RB_HAS_CLBLAST
  return clblast_peer(std::move(info));
#else
  return missing_peer(std::move(info), "install libclblast-dev and rebuild");
#endif
}

StrategyPtr boost_compute_if_built() {
  StrategyInfo info{
      .name = "boost_compute",
      .description = "Boost.Compute's algorithms",
      .backends = {Backend::opencl},
      .rules = {.nan_undefined = true, .zeros_unordered = true},
      .peer = true,
      .library = "Boost.Compute",
      .usage = "boost::compute::reduce, transform_reduce, min_element or max_element"};
#if RB_HAS_BOOST_COMPUTE
  return boost_compute_peer(std::move(info));
#else
  return missing_peer(std::move(info), "install libboost-dev and rebuild");
#endif
}

}  // namespace

std::vector<StrategyPtr> opencl_peers() { return {clblast_if_built(), boost_compute_if_built()}; }

}  // namespace rb
