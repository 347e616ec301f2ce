#include "core/problem.h"

namespace rb {

std::uint64_t Problem::bytes() const { return n * info(type).bytes * info(op).inputs; }

std::uint64_t Problem::extent() const { return n == 0 ? offset : offset + (n - 1) * stride + 1; }

}  // namespace rb
