// No arithmetic gives this answer exactly. It is worked out with at least 11 more bits than the
// result has.

#include <algorithm>
#include <cmath>
#include <limits>

#include "inputs/scalar.h"
#include "oracle/tally.h"

namespace rb {
namespace {

template <Type type>
class ExponentialTally {
  using Real = std::conditional_t<type == Type::f64, long double, double>;

 public:
  void add(const std::byte* x, const std::byte* /*y*/, std::size_t count) {
    ExponentialTally run;
    std::size_t leader = 0;
    for (std::size_t i = 0; i < count; ++i) {
      run.has_nan_ |= std::isnan(element(x, i));
      leader = element(x, i) > run.top_ ? i : leader;
      run.top_ = std::max(run.top_, element(x, i));
    }
    if (std::isfinite(run.top_) && !run.has_nan_) {
      for (std::size_t i = 0; i < leader; ++i) run.rest_ += run.share_of(element(x, i));
      for (auto i = leader + 1; i < count; ++i) run.rest_ += run.share_of(element(x, i));
    }
    merge(run);
  }

  void merge(ExponentialTally other) {
    const bool has_nan = has_nan_ || other.has_nan_;
    if (other.top_ > top_) std::swap(*this, other);
    if (std::isfinite(top_) && std::isfinite(other.top_))
      rest_ += (1 + other.rest_) * share_of(other.top_);
    has_nan_ = has_nan;
  }

  [[nodiscard]] Expected finish() const {
    if (has_nan_) return rounded_once<type>(std::numeric_limits<double>::quiet_NaN(), 0, true);
    const long double excess = std::log1p(rest_);
    return rounded_once<type>(top_ + excess, std::fabs(top_) + excess, false);
  }

 private:
  static double element(const std::byte* x, std::size_t index) {
    if constexpr (info(type).bytes == 2) {
      return to_float(load<Stored<type>>(x, index));
    } else {
      return load<Stored<type>>(x, index);
    }
  }

  [[nodiscard]] Real share_of(Real number) const { return std::exp(number - top_); }

  // The sum of the exponentials is exp(top_) * (1 + rest_).
  double top_ = -HUGE_VAL;
  Real rest_ = 0;
  bool has_nan_ = false;
};

}  // namespace

std::unique_ptr<Oracle> logsumexp_oracle(Type type) {
  return visit_float(type, [](auto tag) { return oracle_of(tag(), ExponentialTally<tag()>()); });
}

}  // namespace rb
