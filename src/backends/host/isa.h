#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/host/kernels.h"
#include "core/strategy.h"

namespace rb::host {

// The instruction sets that kernels are compiled for. `portable` is plain C++.
enum class Isa { portable, neon, avx2, avx512 };

std::string name_of(Isa isa);

// Those that this build has and this processor runs, best first; `portable` is always last.
const std::vector<Isa>& available_isas();

// The kernels of one of those.
const Kernels& kernels_for(Isa isa);

// These two are empty in a build without Highway.
std::map<Isa, const Kernels*> vector_kernels();
std::string highway_version();

// The parameter ISA. Both functions that read it throw UsageError for an unknown name.
Parameter isa_parameter();
Isa chosen_isa(const Params& params);
std::optional<Skip> isa_refusal(const Params& params);

}  // namespace rb::host
