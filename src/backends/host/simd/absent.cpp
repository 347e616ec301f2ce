// Stands in for highway.cpp in a build without Highway.
#include "backends/host/isa.h"

std::map<rb::host::Isa, const rb::host::Kernels*> rb::host::vector_kernels() { return {}; }
std::string rb::host::highway_version() { return {}; }
