#include "oracle/oracle.h"

#include "oracle/families.h"

namespace rb {

std::unique_ptr<Oracle> make_oracle(Op op, Type type) {
  if (definition(op).compares()) return selecting_oracle(op, type);
  return is_integer(type) ? integer_oracle(op, type) : float_sum_oracle(op, type);
}

}  // namespace rb
