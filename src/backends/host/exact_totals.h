#pragma once

#include <limits>

#include "backends/host/long_accumulator.h"
#include "core/operator.h"

namespace rb::host {

// All that an exact answer needs of some elements. It is made of integers, so the totals of any
// parts, added in any order, are the totals of the whole.
struct ExactTotals {
  LongAccumulator terms;     // for a norm or a variance, the squares
  LongAccumulator elements;  // only for a variance
  std::uint64_t count = 0;   // without the NaN that an operator skips

  void add(const ExactTotals& other) {
    terms.add(other.terms);
    elements.add(other.elements);
    count += other.count;
  }

  [[nodiscard]] Value answer(Op op, Type type, std::uint64_t ddof) const {
    const Family family = info(op).family;
    if (family == Family::additive) return terms.rounded(type);
    if (family == Family::norm) return terms.rounded_quotient(type, 1, 1, true);
    if (count <= ddof || (family == Family::variance && !terms.is_finite())) {
      return Value::rounded(type, std::numeric_limits<double>::quiet_NaN());
    }
    if (family == Family::mean) return terms.rounded_quotient(type, count, 1, false);
    return LongAccumulator::spread(elements, terms, count)
        .rounded_quotient(type, count, count - ddof, info(op).takes_root());
  }
};

}  // namespace rb::host
