// Highway compiles this file, and the *-inl.h beside it, once for each instruction set.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "backends/host/isa.h"
#include "backends/host/simd/targets.h"
#include "backends/host/terms.h"
#include "core/made_once.h"
#include "core/value.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/host/simd/highway.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#if RB_TARGET_HAS_KERNELS

HWY_BEFORE_NAMESPACE();
#include "backends/host/simd/vector-inl.h"  // must come first

#include "backends/host/simd/loop-inl.h"  // must precede the forms

#include "backends/host/simd/read-inl.h"
#include "backends/host/simd/sums-inl.h"
#include "backends/host/simd/unrounded-inl.h"
HWY_AFTER_NAMESPACE();

// Choosing a kernel takes no vector instruction, so this is compiled for the baseline.
namespace rb::host::HWY_NAMESPACE {

// In the files of these names.
Kernels::Lanes rounded_lanes(const Problem& problem);
Kernels::Lanes unrounded_lanes(const Problem& problem);
Kernels::Lanes certified_lanes(const Problem& problem);
Kernels::Lanes partial_lanes(const Problem& problem);

class TargetKernels final : public Kernels {
 public:
  [[nodiscard]] SumKernel sum(Summation how, Term term, Type real) const override {
    return visit_real_sum(term, real, [how]<Term kTerm, class T>() -> SumKernel {
      constexpr bool kNarrow = sizeof(T) < sizeof(double);
      if (how == Summation::plain) return &sum_tile<T, PlainSum<kTerm, Arithmetic<T>>>;
      if constexpr (kNarrow) {
        if (how == Summation::wide) return &sum_tile<T, PlainSum<kTerm, double>>;
      } else {
        if (how == Summation::compensated) return &sum_tile<T, CompensatedSum<kTerm>>;
      }
      if constexpr (kNarrow || !multiplies(kTerm)) {
        if (how == Summation::split) return &sum_tile<T, SplitSum<kTerm>>;
      }
      return nullptr;
    });
  }

  [[nodiscard]] ProductKernel f64_products(Term term) const override {
    if (term == Term::product) return &sum_tile<double, SplitProducts<Term::product>>;
    return term == Term::square ? &sum_tile<double, SplitProducts<Term::square>> : nullptr;
  }

  [[nodiscard]] SliceKernel slices(Term term, Type real) const override {
    return visit_real_sum(term, real, []<Term kTerm, class T>() -> SliceKernel {
      constexpr bool kHasF32Range = std::is_same_v<T, float> || std::is_same_v<T, BF16>;
      // With narrower vectors the bins are as fast.
      if constexpr (kHasF32Range && !multiplies(kTerm) && HWY_TARGET == HWY_AVX3) {
        return &slice_tile<T, kTerm>;
      }
      return nullptr;
    });
  }

  [[nodiscard]] SumKernel norm(Type real) const override {
    return visit_real_sum(Term::square, real, []<Term, class T>() -> SumKernel {
      return &sum_tile<T, ScaledSquares<Arithmetic<T>>>;
    });
  }

  [[nodiscard]] UnroundedKernel unrounded(Op op, Type type) const override {
    if (info(op).skips_nan()) return nullptr;
    return visit(type, [op](auto tag) { return unrounded_for<decltype(tag)::value>(op); });
  }

  [[nodiscard]] ReadKernel read(std::size_t streams) const override {
    if (streams == 1) return &read_lines<1>;
    if (streams == 2) return &read_lines<2>;
    if (streams == 4) return &read_lines<4>;
    return streams == 8 ? &read_lines<8> : nullptr;
  }

  [[nodiscard]] Lanes tuned_lanes(const Problem& problem) const override {
    const Family family = info(problem.op).family;
    const bool rounds =
        !is_integer(problem.type) && family != Family::extreme && family != Family::position;
    return rounds ? rounded_lanes(problem) : unrounded_lanes(problem);
  }

  [[nodiscard]] Lanes certified_lanes(const Problem& problem) const override {
    return HWY_NAMESPACE::certified_lanes(problem);
  }

  [[nodiscard]] Lanes partial_lanes(const Problem& problem) const override {
    return HWY_NAMESPACE::partial_lanes(problem);
  }

 private:
  template <Type type>
  static UnroundedKernel unrounded_for(Op op) {
    using T = Stored<scalar_of(type)>;
    using Lane = Arithmetic<T>;
    if constexpr (!is_integer(type)) {
      if (info(op).term == Term::magnitude)
        return &unrounded_tile<T, LargestMagnitude<Lane, is_complex(type)>>;
    }
    if (info(op).of_values == Op::min) return &unrounded_tile<T, Extreme<Op::min, Lane>>;
    if (info(op).of_values == Op::max) return &unrounded_tile<T, Extreme<Op::max, Lane>>;
    if constexpr (is_integer(type)) {
      using Word = std::make_unsigned_t<T>;
      return visit(op, [](auto tag) -> UnroundedKernel {
        constexpr Op kOp = decltype(tag)::value;
        constexpr Family kFamily = info(kOp).family;
        if constexpr (is_defined(kOp, type) &&
                      (kFamily == Family::additive || kFamily == Family::bitwise)) {
          return &unrounded_tile<Word, Wrapping<kOp, Word>>;
        }
        return nullptr;
      });
    }
    return nullptr;
  }
};

const Kernels& target_kernels() {
  return made_once([] { return TargetKernels(); });
}

}  // namespace rb::host::HWY_NAMESPACE

#endif

#if HWY_ONCE

namespace rb::host {

std::string highway_version() { return fmt::format("{}.{}.{}", HWY_MAJOR, HWY_MINOR, HWY_PATCH); }

std::map<Isa, const Kernels*> vector_kernels() {
  std::map<Isa, const Kernels*> found;
  const auto offer = [&](Isa isa, std::int64_t target, const Kernels& (*kernels)()) {
    if ((target & HWY_TARGETS & hwy::SupportedTargets()) != 0) found[isa] = &kernels();
  };
  offer(Isa::avx512, HWY_AVX3, HWY_CHOOSE_AVX3(target_kernels));
  offer(Isa::avx2, HWY_AVX2, HWY_CHOOSE_AVX2(target_kernels));
  offer(Isa::neon, HWY_NEON, HWY_CHOOSE_NEON(target_kernels));
  return found;
}

}  // namespace rb::host

#endif
