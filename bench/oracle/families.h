#pragma once

#include <memory>

#include "oracle/oracle.h"

namespace rb {

// The oracles that make_oracle chooses among.
std::unique_ptr<Oracle> float_sum_oracle(Op op, Type type);
std::unique_ptr<Oracle> selecting_oracle(Op op, Type type);
std::unique_ptr<Oracle> integer_oracle(Op op, Type type);

}  // namespace rb
