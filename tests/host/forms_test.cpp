// Every operator and type on seeded random views and segments, each output against the oracle.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>

#include "backends/host/terms.h"
#include "host_input.h"
#include "oracle/pattern.h"
#include "oracle/standard.h"

namespace rb::test {
namespace {

using Random = std::mt19937_64;
using Bytes = std::vector<std::byte>;
using Extents = std::vector<std::uint64_t>;
using Places = std::vector<std::int64_t>;

template <class T>
T one_of(Random& random, const std::vector<T>& choices) {
  return choices[random() % choices.size()];
}

// A copy of some bytes that begins or ends at a page that may not be touched.
class Fenced {
 public:
  Fenced(const Bytes& bytes, bool at_end) {
    constexpr std::size_t kPage = 64 << 10;  // the largest in use
    const std::size_t inside = ceil_div(bytes.size(), kPage) * kPage;
    const std::size_t all = inside + 2 * kPage;
    pages_ = {
        static_cast<std::byte*>(mmap(nullptr, all, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
        [all](std::byte* pages) { munmap(pages, all); }};
    mprotect(pages_.get() + kPage, inside, PROT_READ | PROT_WRITE);
    span = {pages_.get() + kPage + (at_end ? inside - bytes.size() : 0), bytes.size()};
    std::copy_n(bytes.data(), bytes.size(), span.data());
  }

  std::span<std::byte> span;

 private:
  std::shared_ptr<std::byte> pages_;
};

// All calls share the memory, since mapping it takes longer than they do.
std::span<std::byte> spoiled_workspace(std::uint64_t bytes) {
  static const Fenced memory(Bytes(16 << 20), true);
  const auto last = memory.span.last(ceil_div(bytes, kArrayAlignment) * kArrayAlignment);
  std::memset(last.data(), 0xff, last.size());
  return last;
}

// A geometry, and the places of each output's elements as worked out apart from it.
struct View {
  Geometry geometry;
  std::vector<Places> outputs;
  Bytes offsets;
  std::string text;
};

View view_of(const Extents& shape, const Places& strides, const std::vector<int>& axes) {
  std::int64_t offset = 0;
  std::array<Places, 2> places = {Places{0}, Places{0}};  // kept, reduced
  for (std::size_t k = 0; k < shape.size(); ++k) {
    const auto extent = static_cast<std::int64_t>(shape[k]);
    if (strides[k] < 0 && extent > 0) offset -= (extent - 1) * strides[k];
    Places& list = places.at(std::ranges::count(axes, k));
    Places longer;
    for (const std::int64_t place : list) {
      for (std::int64_t i = 0; i < extent; ++i) longer.push_back(place + i * strides[k]);
    }
    list = longer;
  }
  View view{Geometry::over(shape, axes, strides, offset)};
  for (const std::int64_t first : places[0]) {
    for (std::int64_t& place : view.outputs.emplace_back(places[1])) place += offset + first;
  }
  view.text = fmt::format("shape {} strides {} axes {}", shape, strides, axes);
  return view;
}

// Up to `most` elements. A plain view is in C order and has one axis; any other may be transposed,
// sliced, reversed or broadcast.
View random_view(Random& random, std::uint64_t most, bool is_plain) {
  const Extents awkward = {1,  2,  2,  3,  3,  4,  5,   7,   8,   9,    15,
                           16, 17, 31, 32, 33, 63, 100, 129, 257, 1025, 4099};
  Extents shape(1 + random() % (is_plain ? 3 : 4));
  for (std::uint64_t& extent : std::span(shape).subspan(1)) {
    most /= extent = std::min(most, one_of(random, awkward));
  }
  shape[0] = random() % 40 == 0 ? 0 : most - random() % ceil_div(most, 2);
  std::ranges::shuffle(shape, random);

  std::vector<int> axes(shape.size());
  std::iota(axes.rbegin(), axes.rend(), 0);
  if (!is_plain && random() % 2 == 0) std::ranges::shuffle(axes, random);
  Places strides(shape.size());
  std::int64_t pitch = 1;
  for (const int axis : axes) {
    const std::int64_t step = is_plain ? 1 : one_of<int>(random, {1, 1, 1, 1, 1, 2, -1, -3, 0});
    strides[axis] = pitch * step;
    pitch *= static_cast<std::int64_t>(shape[axis]) * std::max<std::int64_t>(std::abs(step), 1);
    if (!is_plain && random() % 4 == 0) ++pitch;
  }
  std::ranges::shuffle(axes, random);
  axes.resize(is_plain ? 1 : random() % (shape.size() + 1));
  return view_of(shape, strides, axes);
}

View random_segments(Random& random, std::uint64_t n) {
  const Type type = one_of<Type>(random, {Type::i32, Type::u32, Type::i64, Type::u64});
  const auto longest = one_of<std::uint64_t>(random, {n / 2000 + 1, n / 100 + 1, n / 3 + 1});
  const std::uint64_t end = n - random() % 2 * (random() % ceil_div(n, 4));
  Extents offsets = {random() % 2 * (random() % ceil_div(n, 4))};
  View view;
  for (const std::uint64_t giant = random() % 8; offsets.back() < end || random() % 2 == 0;) {
    const std::uint64_t length = offsets.size() == giant ? n / 2 : random() % (longest + 1);
    Places& places =
        view.outputs.emplace_back(std::min(length, end - std::min(end, offsets.back())));
    std::iota(places.begin(), places.end(), offsets.back());
    offsets.push_back(offsets.back() + places.size());
  }
  for (const std::uint64_t& offset : offsets) {
    std::ranges::copy(std::as_bytes(std::span(&offset, 1)).first(info(type).bytes),
                      std::back_inserter(view.offsets));
  }
  view.geometry = Geometry::segments(n, view.outputs.size(), type);
  view.text =
      fmt::format("{} segments by {} of {} elements", view.outputs.size(), info(type).name, n);
  return view;
}

enum class Data { normal, whole, far_from_zero, few_values, special, wide, extreme };

// `extreme` reaches the type's overflow and its subnormals.
Bytes random_elements(Random& random, Type type, std::uint64_t count, Data data) {
  Bytes bytes(count * info(type).bytes);
  if (is_integer(type)) {
    const std::uint64_t mask = data == Data::few_values ? 0x8000'0001'8000'0001 : UINT64_MAX;
    Extents words(bytes.size() / 8 + 1);
    for (std::uint64_t& word : words) word = random() & mask;
    std::copy_n(std::as_bytes(std::span(words)).data(), bytes.size(), bytes.data());
    return bytes;
  }
  const int top = type == Type::f16 ? 15 : info(type).arithmetic == Type::f32 ? 127 : 1023;
  const double center = std::ldexp(1.0, static_cast<int>(random() % (top == 15 ? 10 : 40)));
  const int band = one_of<int>(random, {-top - 8, -top / 2 - 8, top / 2 - 2, top - 3});
  const auto rarity = one_of<std::uint64_t>(random, {2, 30, 3000});
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const std::vector<double> specials = {kNan, -kNan, kNan, HUGE_VAL, -HUGE_VAL, 0.0, -0.0};
  std::normal_distribution<double> normal;
  const auto draw = [&]() -> double {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    switch (data) {
      case Data::whole:  // whose sums are often ties
        return std::ldexp(below(255) - 127, below(2) * (top == 1023 ? 47 : top == 127 ? 18 : 4));
      case Data::far_from_zero:
        return center + normal(random);
      case Data::few_values:
        return random() % rarity == 0 ? -center : 0.1;
      case Data::special:
        return random() % rarity == 0 ? one_of(random, specials) : below(3) - 1;
      case Data::wide:
        return std::ldexp(normal(random), below(top / 2) - top / 4);
      case Data::extreme:
        return std::ldexp(normal(random), band);
      default:
        return normal(random);
    }
  };
  // A short period would hide an element that went to the wrong output; this one is prime.
  std::vector<double> values(std::min<std::uint64_t>(count, 10'007) * scalars_in(type));
  std::ranges::generate(values, draw);
  const std::size_t period = values.size() / scalars_in(type) * info(type).bytes;
  if (period > 0) source_of_numbers(type, values)->read(0, std::span(bytes).first(period));
  for (std::size_t at = period; at < bytes.size(); at += period) {
    std::memcpy(&bytes[at], bytes.data(), std::min(period, bytes.size() - at));
  }
  return bytes;
}

// The elements at these places, as the operator sees them.
Bytes picked(const Problem& problem, const Bytes& array, const Places& places) {
  const std::size_t width = info(problem.working_type()).bytes;
  Bytes bytes(array.empty() ? 0 : places.size() * width);
  visit(problem.type, [&](auto tag) {
    constexpr Type kType = decltype(tag)::value;
    const auto* from = reinterpret_cast<const Stored<kType>*>(array.data());
    const std::int64_t* place = places.data();
    for (std::byte *to = bytes.data(), *end = to + bytes.size(); to != end; to += width, ++place) {
      std::memcpy(to, from + *place, sizeof *from);
      if constexpr (!is_complex(kType)) {
        if (problem.widened)
          *reinterpret_cast<Stored<widest(kType)>*>(to) = host::widened(from[*place]);
      }
    }
  });
  return bytes;
}

void expect_true_answers(Random& random, Op op, Type type, const View& view) {
  const Family family = info(op).family;
  const bool widened =
      family == Family::additive && !is_complex(type) && widest(type) != type && random() % 4 == 0;
  const Problem problem{op, type, view.geometry, widened,
                        family == Family::variance ? random() % 3 : 0};
  const auto data = static_cast<Data>(random() % (static_cast<int>(Data::extreme) + 1));
  const std::uint64_t extent = problem.n() == 0 ? 0 : problem.extent();
  const Bytes x = random_elements(random, type, extent, data);
  const Bytes y = random_elements(random, type, op == Op::dot ? extent : 0, data);
  std::vector<Expected> truths;
  for (const Places& places : view.outputs) {
    const auto oracle = make_oracle(op, problem.working_type(), problem.ddof);
    oracle->add(picked(problem, x, places), picked(problem, y, places));
    truths.push_back(oracle->finish());
  }

  const bool at_end = random() % 4 != 0;
  const Fenced xs(x, at_end);
  const Fenced ys(y, at_end);
  const Fenced offsets(view.offsets, at_end);
  for (const Strategy* subject : {&strategy("tuned"), &strategy("exact")}) {
    const Rules& rules = subject->info().rules;
    // A plain sum may overflow on the way.
    if (data == Data::extreme && family == Family::additive && !rules.correctly_rounded) continue;
    const Standard standard(problem, problem.length(), rules, kDefaultTolerance, {});
    for (const Params& params : shapes({one_of<int>(random, {1, 2, 3, 7})})) {
      if (subject->refusal(problem, host_device().info(), params)) continue;
      const auto reducer = std::get<0>(subject->prepare(problem, host_device(), params));
      if (truths.empty()) continue;
      const auto workspace = spoiled_workspace(reducer->workspace_bytes);
      const Fenced out(Bytes(problem.output_bytes(), std::byte{0xa5}), at_end);
      Operands call{xs.span, op == Op::dot ? ys.span : xs.span, out.span, workspace};
      call.offsets = offsets.span;
      reducer->enqueue(host_device(), call);
      for (std::size_t k = 0; k < truths.size(); ++k) {
        const Type result = problem.result_type();
        const Value got = Value::at(result, &out.span[k * info(result).bytes]);
        if (standard.status_of(truths[k], got) == Status::ok) continue;
        FAIL() << fmt::format(
            "{} {} {}{} ddof {} {} on data {}, {}: output {} is {}, not {}", subject->info().name,
            info(op).name, info(type).name, widened ? " widened" : "", problem.ddof, params,
            static_cast<int>(data), view.text, k, got.text(), truths[k].value.text());
      }
    }
  }
}

// --gtest_shuffle with --gtest_repeat tries other seeds.
template <class MakeView>
void try_every_operator_and_type(int rounds, const MakeView& make_view) {
  const bool varies = GTEST_FLAG_GET(shuffle);
  Random random(varies ? testing::UnitTest::GetInstance()->random_seed() : 14);
  for (int round = 0; round < rounds; ++round) {
    for (const Operator& op : kOperators) {
      for (const TypeInfo& type : kTypes) {
        if (is_defined(op.id, type.id))
          expect_true_answers(random, op.id, type.id, make_view(random));
      }
    }
  }
}

std::uint64_t small_size(Random& random) { return one_of<std::uint64_t>(random, {20, 300, 5000}); }

TEST(Forms, OneAxis) {
  try_every_operator_and_type(
      4, [](Random& random) { return random_view(random, small_size(random), true); });
}

TEST(Forms, AnyAxesAndStrides) {
  try_every_operator_and_type(
      6, [](Random& random) { return random_view(random, small_size(random), false); });
}

TEST(Forms, Segments) {
  try_every_operator_and_type(
      3, [](Random& random) { return random_segments(random, small_size(random)); });
}

// Large enough to be cut among threads, and to be read in streams.
TEST(Forms, LongOutputs) {
  try_every_operator_and_type(1, [](Random& random) {
    constexpr std::uint64_t kSize = 200'000;
    if (random() % 4 == 0) return random_segments(random, kSize);
    for (;;) {
      View view = random_view(random, kSize, random() % 2 == 0);
      if (view.outputs.size() <= 5000) return view;
    }
  });
}

// Enough short rows to be read in bands, and a last batch that is not.
TEST(Forms, ManyRows) {
  try_every_operator_and_type(1, [](Random& random) {
    const auto length = one_of<std::uint64_t>(random, {17, 18, 24, 33});
    const auto pitch = static_cast<std::int64_t>(length + random() % 2);
    return view_of({4096 + random() % 100, length}, {random() % 4 == 0 ? -pitch : pitch, 1}, {1});
  });
}

TEST(Forms, ScratchIsSmallBesideTheInput) {
  const Params many = {{"THREADS", "1000"}};
  for (const Geometry& geometry :
       {Geometry(1 << 20), Geometry::along({1 << 10, 1 << 12}, 0), Geometry::along({1 << 27, 2}, 1),
        Geometry::segments(1 << 26, 1 << 27), Geometry::over({1 << 20, 1 << 20}, {0}, {0, 1})}) {
    const Problem problem{Op::nanvar, Type::f64, geometry};
    for (const char* name : {"tuned", "exact"}) {
      const auto reducer = std::get<0>(strategy(name).prepare(problem, host_device(), many));
      EXPECT_LT(reducer->workspace_bytes, problem.extent() * sizeof(double) / 10 + (64 << 20));
    }
  }
}

}  // namespace
}  // namespace rb::test
