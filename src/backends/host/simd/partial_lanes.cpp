// The lane form of a partial. Each sum is an expansion: a few f64 of falling size, each of which
// takes in what the one before it rounded away. An output whose last one rounds is in doubt.
#include <cmath>
#include <cstring>
#include <tuple>

#include "backends/host/kernels.h"
#include "backends/host/partials.h"
#include "backends/host/plain_first.h"
#include "backends/host/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/host/simd/partial_lanes.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#if RB_TARGET_HAS_KERNELS

HWY_BEFORE_NAMESPACE();
#include "backends/host/simd/lanes-inl.h"

namespace rb::host::HWY_NAMESPACE {
namespace {

// With these, only data that spreads over many binades is in doubt. Products take one more.
template <class T>
constexpr std::size_t kLevels = sizeof(T) == 8 ? 3 : 2;

// The fields are the sum of the elements, with kProducts that of x * y, and the count. The count
// is NaN once anything is lost. Without kCareful it adds plainly, which plain_first() checks.
template <class T, bool kProducts, bool kCareful = true>
struct Expansions : LaneForm<T, double, kLevels<T> + (kProducts ? kLevels<T> + 1 : 0) + 1> {
  using State = typename Expansions::LaneForm::State;
  using V = Vector<double>;
  static constexpr std::size_t kFirstProduct = kLevels<T>;
  static constexpr std::size_t kCount = std::tuple_size_v<State> - 1;

  // To keep the forms few, these two are masks.
  explicit Expansions(const Problem& problem)
      : dropped_sign(problem.op == Op::asum ? -0.0 : 0.0),
        keeps_nan(info(problem.op).skips_nan() ? 0 : ~std::uint64_t{0}) {}

  static HWY_INLINE Mask<double> is_zero(V x) { return hn::Eq(x, all(0.0)); }

  static HWY_INLINE void require(State& state, Mask<double> is_kept) {
    state[kCount] = hn::IfThenElse(is_kept, state[kCount], all(std::nan("")));
  }

  static HWY_INLINE void grow(State& state, std::size_t first, V term) {
    const std::size_t end = first < kFirstProduct ? kFirstProduct : kCount;
    RB_UNROLL for (std::size_t level = first; level < end; ++level) {
      term = two_sum(state[level], term);
    }
    require(state, is_zero(term));
  }

  HWY_INLINE State add(State state, V x, V y, V /*context*/) const {
    const V present = hn::VecFromMask(Tag<double>(), hn::Eq(x, x)) | as<double>(all(keeps_nan));
    x = hn::AndNot(all(dropped_sign), x & present);
    y &= present;
    state[kCount] += all(1.0) & present;
    if constexpr (kCareful) {
      grow(state, 0, x);
    } else {
      state[0] += x;
    }
    if constexpr (kProducts) grow(state, kFirstProduct, x * y);
    if constexpr (kProducts && sizeof(T) == 8) {
      // A fused multiply-add gives what the product rounded away, unless that is too small.
      grow(state, kFirstProduct + 1, hn::MulSub(x, y, x * y));
      require(state, hn::Or(hn::Ge(hn::Abs(x * y), all(0x1p-960)), hn::Or(is_zero(x), is_zero(y))));
    }
    return state;
  }

  static HWY_INLINE State merge(State a, State b) {
    a[kCount] += b[kCount];
    RB_UNROLL for (std::size_t level = 0; level < kCount; ++level) grow(a, level, b[level]);
    return a;
  }

  double dropped_sign;
  std::uint64_t keeps_nan;
};

template <class Form>
class PartialLanes final : public LaneLoops<Form> {
 public:
  explicit PartialLanes(const Problem& problem)
      : LaneLoops<Form>(problem), format_(problem.op, problem.type) {}

  std::size_t finish(Totals totals, std::size_t count, Lengths /*lengths*/, std::byte* out,
                     std::uint32_t* doubts) const override {
    std::size_t doubted = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const auto field = [&](std::size_t at) { return this->field_of(totals, at)[k]; };
      if (!std::isfinite(field(Form::kCount) + field(0))) {
        doubts[doubted++] = k;
        continue;
      }
      ExactTotals exact{.count = static_cast<std::uint64_t>(field(Form::kCount))};
      for (std::size_t at = 0; at < Form::kCount; ++at) {
        (at < Form::kFirstProduct && Form::kFirstProduct < Form::kCount ? exact.elements
                                                                        : exact.terms)
            .add(field(at));
      }
      write_partial(format_, exact, reinterpret_cast<std::int64_t*>(out) + k * format_.cells);
    }
    return doubted;
  }

 private:
  PartialFormat format_;
};

template <class T, bool... kOptions>
Kernels::Lanes expansion_lanes(const Problem& problem) {
  return Kernels::Lanes(new PartialLanes<Expansions<T, kOptions...>>(problem));
}

template <class T>
Kernels::Lanes of_type(const Problem& problem) {
  const Operator& op = info(problem.op);
  if (multiplies(op.term) || op.family == Family::variance)
    return expansion_lanes<T, true>(problem);
  if constexpr (sizeof(T) == 4) {
    return plain_first(expansion_lanes<T, false, false>(problem),
                       expansion_lanes<T, false>(problem));
  } else {
    return expansion_lanes<T, false>(problem);
  }
}

}  // namespace

Kernels::Lanes partial_lanes(const Problem& problem) {
  return lane_type(problem) == Type::f32 ? of_type<float>(problem) : of_type<double>(problem);
}

}  // namespace rb::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
