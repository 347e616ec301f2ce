// Other people's libraries, as strategies.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/strategy.h"

namespace rb {

// Every peer. One whose library was not found at build time is still named, and says how to get it.
std::vector<StrategyPtr> peers();

// Our calls into one library. Each but the version is the member of Strategy that has its name.
struct PeerCalls {
  std::string version;  // empty if the library is not built in
  std::function<std::optional<Skip>(const Problem&, const DeviceInfo&, const Params&)> refusal;
  std::function<Prepared(const Problem&, Device&, const Params&)> prepare;
  std::function<std::vector<Parameter>(const Problem&)> parameters;  // may be empty
};

enum class Algorithm { accumulate, reduce };
enum class CubMode { standard, atomic, deterministic };

// Each is defined only where its library is built in.
PeerCalls standard_library_calls(Algorithm algorithm, std::string version);
PeerCalls openblas_calls();
PeerCalls clblast_calls();
PeerCalls boost_compute_calls();
PeerCalls cub_calls(CubMode mode);
PeerCalls cublas_calls();

// "CLBlast offers no min of i32".
Skip not_offered(std::string_view library, const Problem& problem);

}  // namespace rb
