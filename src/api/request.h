// What a caller may ask for. Each function throws UsageError or Unsupported, naming the cause.
#pragma once

#include "core/strategy.h"

namespace rb {

inline constexpr ArrayView kNoView;

void require_defined(Op op, Type type);
Problem problem_of(const Reduction& reduction);
const Strategy& strategy_of(const Reduction& reduction, Backend backend);
std::shared_ptr<const Reducer> prepare(const Strategy& strategy, const Problem& problem,
                                       Device& device, const Params& chosen);

// That `view`, which a message calls `name`, holds `count` elements of `type` on `backend`.
void require_array(const ArrayView& view, const char* name, Backend backend, Type type,
                   std::uint64_t count);
void require_room(const ArrayView& view, const char* name, Backend backend, std::uint64_t bytes);
// The offsets of a call, or kNoView for a problem that has none. Those on a device are not
// read.
const ArrayView& checked_offsets(const Problem& problem, const std::optional<ArrayView>& offsets,
                                 Backend backend);
void require_writable(const ArrayView& view, const char* name);

}  // namespace rb
