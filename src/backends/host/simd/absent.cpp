// Stands in for highway.cpp in a build without Highway.
#include "backends/host/kernels.h"

namespace rb::host {

std::string highway_version() { return {}; }

const std::vector<Isa>& available_isas() {
  static const std::vector<Isa> isas = {Isa::portable};
  return isas;
}

const Kernels& kernels_for(Isa /*isa*/) {
  static const Kernels none;
  return none;
}

}  // namespace rb::host
