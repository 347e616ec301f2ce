// The loops of a LaneKernel, which every lane form shares. A lane form is an accumulator in each
// lane of a few vectors, its State. It derives from LaneForm, is made from the problem, and has
//   State start();                         // of no elements
//   State add(State, V x, V y, V context);
//   State merge(State, State);
//   Mask finish(State, V count, Answer*);  // writes a vector of answers; returns those in doubt
#include "backends/host/simd/vector-inl.h"  // must come first

#include "backends/host/simd/transpose-inl.h"

namespace rb::host::HWY_NAMESPACE {

inline void gather_f16(std::byte* to, const std::byte* from, std::int64_t stride,
                       std::size_t count) {
  const Tag<float> d;
  const auto* halves = reinterpret_cast<const F16*>(from);
  auto* floats = reinterpret_cast<float*>(to);
  std::size_t i = 0;
  for (; stride == 1 && i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    hn::StoreU(load(d, halves + i), d, floats + i);
  }
  for (; i < count; ++i) floats[i] = to_float(halves[static_cast<std::int64_t>(i) * stride]);
}

// What add() is told beside an element.
enum class Context { none, origin, index };

template <class Stored, class Number, std::size_t kFields, Context kNeeds = Context::none>
struct LaneForm {
  using Element = Stored;
  using Answer = Stored;
  using Lane = Number;
  using V = Vector<Lane>;
  using State = std::array<V, kFields>;
  static constexpr Context kContext = kNeeds;

  static HWY_INLINE V zero() { return hn::Zero(Tag<Lane>()); }
  static HWY_INLINE Mask<Lane> no_doubt() { return hn::MaskFromVec(zero()); }

  static HWY_INLINE State start() {
    State state;
    RB_UNROLL for (std::size_t field = 0; field < kFields; ++field) state[field] = zero();
    return state;
  }

  static HWY_INLINE void store(V answers, Answer* out) {
    const hn::Rebind<Answer, Tag<Lane>> d;
    if constexpr (std::is_same_v<Answer, Lane>) {
      hn::StoreU(answers, d, out);
    } else {
      hn::StoreU(hn::DemoteTo(d, answers), d, out);
    }
  }
};

// A NaN that is skipped adds nothing, and is not counted.
template <bool kSkipsNan, class V>
HWY_INLINE V unless_missing(V x, V amount) {
  if constexpr (kSkipsNan) return hn::IfThenElseZero(hn::Eq(x, x), amount);
  return amount;
}

// All of a kernel but finish().
template <class Form>
class LaneLoops : public LaneKernel {
 protected:
  using Element = typename Form::Element;
  using Lane = typename Form::Lane;
  using Index = hwy::MakeSigned<Lane>;
  using V = Vector<Lane>;
  using State = typename Form::State;
  static constexpr Tag<Lane> kTag{};
  static constexpr std::size_t kLanes = hn::MaxLanes(kTag);
  static constexpr std::size_t kFields = std::tuple_size_v<State>;
  static constexpr bool kTakesOrigins = Form::kContext == Context::origin;
  // As many runs as the registers hold. Their chains of dependent instructions overlap.
  static constexpr std::size_t kTogether = std::min<std::size_t>(kLanes, kFields <= 3 ? 4 : 2);

 public:
  explicit LaneLoops(const Problem& problem)
      : LaneKernel({kFields, sizeof(Lane), kTakesOrigins, kTogether,
                    transpose<hwy::MakeUnsigned<Element>>, transpose<hwy::MakeUnsigned<Lane>>,
                    gather_f16}),
        form_(problem) {}

  void across(const Block& block, const Target& target) const override {
    if (block.rows == kRowsAtOnce) return add_rows<true>(block, target);
    add_rows<false>(block, target);
  }

  void along(const Runs& runs, const Target& target) const override {
    if (runs.lengths != nullptr || runs.starts != nullptr) return along_in_groups<1>(runs, target);
    const std::size_t grouped = runs.count / kLanes * kLanes;
    along_in_groups<kTogether>(runs, target, 0, grouped);
    if (grouped < runs.count) along_in_groups<1>(runs, target, grouped);
  }

  void merge(Totals into, Totals from, std::size_t count, std::uint64_t shift) const override {
    const Form form = form_;
    for (std::size_t first = 0; first < count; first += kLanes) {
      State state = fetch(from, first);
      state.back() = advanced(state.back(), shift);  // an index is the last field
      deliver(form, state, {into, false}, first);
    }
  }

 protected:
  static HWY_INLINE const Element* elements(const std::byte* bytes) {
    return reinterpret_cast<const Element*>(bytes);
  }

  static HWY_INLINE V origin(V first) { return unless_missing<Form::kSkipsNan>(first, first); }

  static HWY_INLINE V advanced(V context, std::uint64_t step) {
    if constexpr (Form::kContext != Context::index) return context;
    return as<Lane>(as<Index>(context) + all(static_cast<Index>(step)));
  }

  // A form may have a cheaper merge for the states within one call.
  static HWY_INLINE State fold(const Form& form, const State& a, const State& b) {
    if constexpr (requires { form.fold(a, b); }) {
      return form.fold(a, b);
    } else {
      return form.merge(a, b);
    }
  }

  static HWY_INLINE State fold_neighbours(const Form& form, const State& low, const State& high) {
    State even;
    State odd;
    RB_UNROLL for (std::size_t field = 0; field < kFields; ++field) {
      even[field] = hn::ConcatEven(kTag, high[field], low[field]);
      odd[field] = hn::ConcatOdd(kTag, high[field], low[field]);
    }
    return fold(form, even, odd);
  }

  static HWY_INLINE State add(const Form& form, const State& state, const Element* x,
                              const Element* y, V context) {
    return form.add(state, load(kTag, x), load(kTag, y), context);
  }

  // Unrolled, each row has loads of its own, whose addresses the processor learns to predict.
  template <bool kUnrolled>
  HWY_NOINLINE void add_rows(const Block& given, const Target& to) const {
    // Two vectors at once, where a cache line holds them.
    constexpr std::size_t kVectors = kLanes * sizeof(Element) < kLineBytes ? 2 : 1;
    const Form form = form_;  // copies, which no store can change, stay in registers
    const Block block = given;
    const Target target = to;
    const std::int64_t ahead = block.ahead / static_cast<std::int64_t>(sizeof(Element));
    for (std::size_t column = 0; column < block.width; column += kVectors * kLanes) {
      const Element* x = elements(block.x) + column;
      const Element* y = elements(block.y) + column;
      const Element* origins = block.origins != nullptr ? elements(block.origins) + column : x;
      std::array<State, kVectors> states;
      std::array<V, kVectors> contexts;
      RB_UNROLL for (std::size_t k = 0; k < kVectors; ++k) {
        states[k] = form.start();
        contexts[k] = advanced(Form::zero(), block.first_index);
        if constexpr (kTakesOrigins) contexts[k] = origin(load(kTag, origins + k * kLanes));
      }
      const auto add_row = [&]() HWY_ATTR __attribute__((always_inline)) {
        hwy::Prefetch(x + ahead);
        RB_UNROLL for (std::size_t k = 0; k < kVectors; ++k) {
          states[k] = add(form, states[k], x + k * kLanes, y + k * kLanes, contexts[k]);
          contexts[k] = advanced(contexts[k], block.index_step);
        }
        x += block.pitch;
        y += block.pitch;
      };
      if constexpr (kUnrolled) {
        RB_UNROLL for (std::size_t row = 0; row < kRowsAtOnce; ++row) add_row();
      } else {
        for (std::size_t row = 0; row < block.rows; ++row) add_row();
      }
      RB_UNROLL for (std::size_t k = 0; k < kVectors; ++k) {
        deliver(form, states[k], target, column + k * kLanes);
      }
    }
  }

  // Each round halves the states, and the lanes that a run has in them.
  template <std::size_t kCount>
  static HWY_INLINE State folded(const Form& form, const State* states) {
    if constexpr (kCount == 1) {
      return *states;
    } else {
      return fold_neighbours(form, folded<kCount / 2>(form, states),
                             folded<kCount / 2>(form, states + kCount / 2));
    }
  }

  // Runs `first` up to `end`, which are whole groups.
  template <std::size_t kGroup>
  HWY_NOINLINE void along_in_groups(const Runs& given, const Target& target, std::size_t first = 0,
                                    std::size_t end = SIZE_MAX) const {
    constexpr std::size_t kGroups = kLanes / kGroup;
    const Form form = form_;
    const Runs runs = given;
    for (end = std::min(end, runs.count); first < end; first += kLanes) {
      std::array<State, kGroups> states;
#pragma GCC unroll 1
      for (std::size_t k = 0; k < kGroups; ++k) {
        const std::size_t run = first + k * kGroup;
        states[k] = kGroup > 1 || run < end ? state_of<kGroup>(form, runs, run) : form.start();
      }
      if constexpr (kGroups > 4) {  // a loop, which compiles sooner
        for (std::size_t left = kGroups / 2; left > 0; left /= 2) {
          for (std::size_t k = 0; k < left; ++k) states[k] = folded<2>(form, &states[2 * k]);
        }
      }
      deliver(form, folded<(kGroups > 4 ? 1 : kGroups)>(form, states.data()), target, first);
    }
  }

  // Each of the kGroup runs has an equal part of the lanes.
  template <std::size_t kGroup>
  static HWY_INLINE State state_of(const Form& form, const Runs& runs, std::size_t run) {
    constexpr std::size_t kStretch = 64 * kLanes;  // keeps the chains of roundings short
    if (runs.band > 0) run /= kGroup;
    const std::int64_t apart = std::max<std::int64_t>(runs.band, 1);
    const std::int64_t pitch = apart * runs.pitch;
    const std::int64_t start =
        kGroup == 1 ? runs.start_of(run) : static_cast<std::int64_t>(run) * runs.pitch;
    const auto length = static_cast<std::size_t>(kGroup == 1 ? runs.length_of(run) : runs.length);
    const Element* x = elements(runs.x) + start;
    const Element* y = elements(runs.y) + start;
    const std::int64_t ahead = runs.ahead / std::int64_t{sizeof(Element)};
    std::array<V, kGroup> origins;
    V index = advanced(as<Lane>(hn::Iota(Tag<Index>(), 0)), runs.first_index);
    RB_UNROLL for (std::int64_t k = 0; k < std::int64_t{kGroup}; ++k) {
      origins[k] = Form::zero();
      if constexpr (kTakesOrigins) {
        origins[k] = origin(
            all<Lane>(runs.origins ? elements(runs.origins)[run + k * apart] : x[k * pitch]));
      }
    }

    State total = form.start();
    for (std::size_t done = 0; done < length; done += kStretch) {
      std::array<State, kGroup> states;
      RB_UNROLL for (std::size_t k = 0; k < kGroup; ++k) states[k] = form.start();
      std::size_t left = std::min(kStretch, length - done);
      for (; left >= kLanes; left -= kLanes, x += kLanes, y += kLanes) {
        RB_UNROLL for (std::int64_t k = 0; k < std::int64_t{kGroup}; ++k) {
          const std::int64_t at = k * pitch;
          hwy::Prefetch(x + at + ahead);
          states[k] = add(form, states[k], x + at, y + at, kTakesOrigins ? origins[k] : index);
        }
        index = advanced(index, kLanes);
      }
      if (left > 0) {
        const Mask<Lane> inside = hn::FirstN(kTag, left);
        RB_UNROLL for (std::int64_t k = 0; k < std::int64_t{kGroup}; ++k) {
          const std::int64_t at = k * pitch;
          hwy::Prefetch(x + at + ahead);
          const State all_in =
              add(form, states[k], x + at, y + at, kTakesOrigins ? origins[k] : index);
          RB_UNROLL for (std::size_t field = 0; field < kFields; ++field) {
            states[k][field] = hn::IfThenElse(inside, all_in[field], states[k][field]);
          }
        }
      }
      const State stretch = folded<kGroup>(form, states.data());
      if (length <= kStretch) return stretch;
      total = fold(form, total, stretch);
    }
    return total;
  }

  static HWY_INLINE Lane* field_of(Totals totals, std::size_t field) {
    return reinterpret_cast<Lane*>(totals.first + field * totals.pitch);
  }

  static HWY_INLINE State fetch(Totals totals, std::size_t first) {
    State state;
    RB_UNROLL for (std::size_t field = 0; field < kFields; ++field) {
      state[field] = hn::LoadU(kTag, field_of(totals, field) + first);
    }
    return state;
  }

  static HWY_INLINE void deliver(const Form& form, State state, const Target& target,
                                 std::size_t first) {
    if (!target.fresh) state = form.merge(fetch(target.totals, first), state);
    RB_UNROLL for (std::size_t field = 0; field < kFields; ++field) {
      hn::StoreU(state[field], kTag, field_of(target.totals, field) + first);
    }
  }

  Form form_;
};

template <class Form>
class LanesOf final : public LaneLoops<Form> {
  using Loops = LaneLoops<Form>;
  using Answer = typename Form::Answer;
  using Loops::fetch, Loops::form_, Loops::kLanes, Loops::kTag;
  using typename Loops::Index, typename Loops::Lane, typename Loops::V;

 public:
  explicit LanesOf(const Problem& problem) : Loops(problem) {}

  std::size_t finish(Totals totals, std::size_t count, Lengths lengths, std::byte* out,
                     std::uint32_t* doubts) const override {
    const Form form = form_;
    std::size_t doubted = 0;
    std::array<Answer, kLanes> last;
    for (std::size_t first = 0; first < count; first += kLanes) {
      V length = Form::zero();
      if constexpr (std::is_floating_point_v<Lane>) length = all(static_cast<Lane>(lengths.of_all));
      if constexpr (std::is_same_v<Lane, double>) {
        if (lengths.of_each != nullptr) length = hn::LoadU(kTag, lengths.of_each + first);
      }
      Answer* to = first + kLanes <= count ? reinterpret_cast<Answer*>(out) + first : last.data();
      const Mask<Lane> doubtful = form.finish(fetch(totals, first), length, to);
      if (hn::AllFalse(kTag, doubtful)) continue;
      const auto flags = lanes_of<Index>(as<Index>(hn::VecFromMask(kTag, doubtful)));
      for (std::size_t k = first; k < std::min(first + kLanes, count); ++k) {
        const bool is_empty = lengths.of_each != nullptr && lengths.of_each[k] == 0;
        if (flags[k - first] != 0 && !is_empty) doubts[doubted++] = k;
      }
    }
    const std::size_t rest = count % kLanes;
    std::memcpy(out + (count - rest) * sizeof(Answer), last.data(), rest * sizeof(Answer));
    return doubted;
  }
};

template <class Form>
Kernels::Lanes lanes_for(const Problem& problem) {
  return Kernels::Lanes(new LanesOf<Form>(problem));
}

}  // namespace rb::host::HWY_NAMESPACE
