#include <gmock/gmock.h>
#include <reducebench/partial.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iterator>
#include <random>
#include <sstream>

#include "memory.h"
#include "open_or_skip.h"

namespace reducebench::test {
namespace {

using Bytes = std::vector<std::byte>;
using Cells = std::vector<std::int64_t>;
using Kind = std::pair<Op, Type>;

std::size_t bytes_of(Type type) { return std::array{4, 4, 8, 8, 2, 2, 4, 8, 8, 16}[int(type)]; }
bool is_integer(Type type) { return type <= Type::u64; }
bool is_narrow(Type type) { return !is_integer(type) && type != Type::f64 && type != Type::c128; }
bool takes_ddof(Op op) {
  return op == Op::var || op == Op::std || op == Op::nanvar || op == Op::nanstd;
}

std::vector<Kind> every_kind() {
  std::vector<Kind> kinds = {{Op::nrm2, Type::c64}, {Op::nrm2, Type::c128}};
  for (const Type type : {Type::i32, Type::u32, Type::i64, Type::u64}) {
    for (const Op op : {Op::sum, Op::dot, Op::sumsq}) kinds.emplace_back(op, type);
  }
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64}) {
    for (const Op op : {Op::sum, Op::dot, Op::sumsq, Op::asum, Op::nrm2, Op::mean, Op::var, Op::std,
                        Op::nansum, Op::nanmean, Op::nanvar, Op::nanstd}) {
      kinds.emplace_back(op, type);
    }
  }
  return kinds;
}

enum class Data { close, large_mean, spread, extreme, not_finite };
constexpr std::array kEveryData = {Data::close, Data::large_mean, Data::spread, Data::extreme,
                                   Data::not_finite};

Bytes random_elements(Type type, std::size_t n, Data data, std::mt19937_64& random) {
  const std::size_t width = bytes_of(type) / (type >= Type::c64 ? 2 : 1);
  const int field_bits = type == Type::f16 ? 5 : width == 8 ? 11 : 8;
  const std::uint64_t top = (1U << field_bits) - 1;
  const int shift = static_cast<int>(8 * width) - 1 - field_bits;
  const std::uint64_t edge = random() % 2 * (top - 2);
  Bytes elements(n * bytes_of(type));
  for (std::size_t at = 0; at < elements.size(); at += width) {
    std::uint64_t bits = random();
    std::uint64_t field = top / 2 + random() % 4;
    if (data == Data::large_mean) {
      field = top / 2 + 8;
      bits %= std::uint64_t{1} << shift / 3;
    }
    if (data == Data::spread) field = random() % (top * 3 / 4);
    if (data == Data::extreme) field = edge + random() % 2;
    if (data == Data::not_finite && random() % 300 == 0) {
      field = top;
      if (random() % 2 == 0) bits = bits >> shift << shift;
    }
    if (!is_integer(type)) bits = (bits & ~(top << shift)) | field << shift;
    std::memcpy(&elements[at], &bits, width);
  }
  return elements;
}

// Runs a plan on a queue. For dot, y is x from its second element on.
template <class T>
std::vector<T> outputs_of(const Queue& queue, const Reduction& reduction, const Bytes& elements,
                          std::size_t count, const Cells& cuts = {0}) {
  Memory<std::byte> x(queue, elements);
  Memory<std::int64_t> offsets(queue, cuts);
  Memory<T> out(queue, std::vector<T>(count + 2, T{99}));
  const std::size_t width = bytes_of(reduction.type);
  Inputs in(x.view());
  if (reduction.op == Op::dot) in.y = x.view(width, elements.size() - width);
  if (reduction.geometry.offsets_type()) in.offsets = offsets.view();
  const std::size_t skipped = std::is_same_v<T, std::byte> ? 0 : 1;
  Plan(queue, reduction).enqueue(queue, in, out.view(skipped, count));
  const std::vector<T>& all = out.read();
  EXPECT_EQ(all[skipped + count], T{99});
  return {all.begin() + skipped, all.begin() + skipped + count};
}

Cells partials_of(const Queue& queue, Kind kind, const Geometry& geometry, const Bytes& elements,
                  const Cells& cuts = {0}, const Params& params = {}) {
  const auto [op, type] = kind;
  return outputs_of<std::int64_t>(queue, {op, type, geometry, {}, {}, params, 0, true}, elements,
                                  geometry.outputs() * partial_cells(op, type), cuts);
}

Bytes finished(const Queue& queue, Kind kind, Cells total, std::uint64_t ddof = 0) {
  const auto [op, type] = kind;
  const std::size_t outputs = total.size() / partial_cells(op, type);
  total.insert(total.begin(), -1);
  Memory<std::int64_t> cells(queue, total);
  Memory<std::byte> out(queue,
                        Bytes(std::max<std::size_t>(outputs, 1) * (is_narrow(type) ? 4 : 8)));
  finish(queue, op, type, cells.view(1, total.size() - 1), out.view(), ddof);
  return out.read();
}

// What the host gives with no partials.
Bytes answers_of(Kind kind, const Geometry& geometry, const Bytes& elements, std::uint64_t ddof = 0,
                 const Cells& cuts = {0}) {
  const auto [op, type] = kind;
  Reduction reduction{.op = op, .type = type, .geometry = geometry, .ddof = ddof};
  if (is_integer(type)) reduction.result = int(type) % 2 == 0 ? Type::i64 : Type::u64;
  return outputs_of<std::byte>(Queue::open("host"), reduction, elements,
                               geometry.outputs() * (is_narrow(type) ? 4 : 8), cuts);
}

Cells operator+(Cells a, const Cells& b) {
  for (std::size_t k = 0; k < a.size(); ++k) a[k] += b[k];
  return a;
}

Cells operator*(std::int64_t times, Cells cells) {
  for (std::int64_t& cell : cells) cell *= times;
  return cells;
}

std::string name_of(Kind kind, Data data) {
  return (testing::Message() << "op " << int(kind.first) << ", type " << int(kind.second)
                             << ", data " << int(data))
      .GetString();
}

void expect_refusal(const std::function<void()>& call, const std::string& cause) {
  EXPECT_THAT(call, testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)));
}

class Partials : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { open_or_skip(GetParam(), queue); }

  // A device compiles for each kind, and so by default takes only a few.
  static std::vector<Kind> kinds(std::vector<Kind> few) {
    const bool is_thorough = std::getenv("REDUCEBENCH_TEST_LARGE") != nullptr;
    return GetParam() == "host" || is_thorough ? every_kind() : std::move(few);
  }

  static std::vector<Params> forms() {
    if (GetParam() == "host") return {{{"THREADS", "3"}}, {{"ISA", "portable"}}};
    return {{{"SHAPE", "grid"}}, {{"SHAPE", "chunks"}}};
  }

  const Queue host = Queue::open("host");
  Queue queue = host;
  std::mt19937_64 random{std::strtoull(
      std::getenv("REDUCEBENCH_TEST_SEED") != nullptr ? std::getenv("REDUCEBENCH_TEST_SEED") : "1",
      nullptr, 10)};
};

// A shard has the same cells on every device, so partials from any of them add.
TEST_P(Partials, AnyCutsGiveTheBitsOfTheWhole) {
  constexpr std::uint64_t kN = 3000;
  for (const Kind& kind :
       kinds({{Op::sum, Type::f32}, {Op::var, Type::f64}, {Op::dot, Type::i32}})) {
    for (const Data data : kEveryData) {
      SCOPED_TRACE(name_of(kind, data));
      const Bytes x = random_elements(kind.second, kN + 1, data, random);
      Cells total = partials_of(queue, kind, 0, x);
      for (std::uint64_t first = 0, shard = 0; first < kN; ++shard) {
        const std::uint64_t n =
            std::min(kN - first, random() % 2 == 0 ? random() % 4 : random() % kN);
        const Cells on_host = partials_of(host, kind, {n, 1, first}, x);
        const Cells here = partials_of(queue, kind, {n, 1, first}, x, {0}, forms()[shard % 2]);
        ASSERT_EQ(here, on_host);
        total = total + here;
        first += n;
      }
      const std::uint64_t ddof = takes_ddof(kind.first) ? 1 : 0;
      EXPECT_EQ(finished(queue, kind, total, ddof), answers_of(kind, kN, x, ddof));
    }
  }
}

TEST_P(Partials, EachOutputOfAnyGeometryHasThePartialOfItsElements) {
  const Cells cuts = {2, 2, 3, 40, 40, 1500, 1501, 2990};
  const std::vector<std::pair<Geometry, Kind>> cases = {
      {Geometry::along({3, 1000}, 1), {Op::nanmean, Type::f32}},
      {Geometry::along({2, 600, 2}, 1), {Op::var, Type::f64}},
      {Geometry::along({150, 20}, 0), {Op::var, Type::f64}},
      {Geometry::along({200, 3}, 1), {Op::dot, Type::i32}},
      {Geometry::over({300, 2, 4}, {2}, {-1, 300, 700}, 299), {Op::nrm2, Type::c64}},
      {Geometry::along({0, 5}, 0), {Op::nanmean, Type::f32}},
      {Geometry::segments(3000, 7), {Op::sum, Type::f32}}};
  for (const auto& [geometry, usual] : cases) {
    for (const Kind& kind : kinds({usual})) {
      for (const Data data : kEveryData) {
        SCOPED_TRACE(name_of(kind, data) + ", outputs " + std::to_string(geometry.outputs()));
        const Bytes x = random_elements(kind.second, 3001, data, random);
        const Cells cells = partials_of(host, kind, geometry, x, cuts, {{"ISA", "portable"}});
        ASSERT_EQ(finished(host, kind, cells), answers_of(kind, geometry, x, 0, cuts));
        for (const Params& form : forms()) {
          ASSERT_EQ(partials_of(queue, kind, geometry, x, cuts, form), cells);
        }
      }
    }
  }
}

// Every addition overflows an f64, so each term goes straight to the limbs.
TEST_P(Partials, LimbsCarryOnTheWay) {
  const Kind kind{Op::var, Type::f64};
  for (const double value : {0x1.fffffffffffffp1023, -0x1.fffffffffffffp1023}) {
    Bytes x(sizeof value * 2 * 50'000);
    for (std::size_t at = 0; at < x.size(); at += sizeof value) std::memcpy(&x[at], &value, 8);
    const Geometry columns = Geometry::along({50'000, 2}, 0);
    const Cells cells = partials_of(queue, kind, columns, x, {0}, forms()[0]);
    EXPECT_EQ(cells, partials_of(host, kind, columns, x, {0}, {{"ISA", "portable"}}));
    EXPECT_EQ(finished(queue, kind, cells, 1), Bytes(16));
  }
}

// Adding a partial to itself multiplies it, so the elements are repeated that many times.
TEST_P(Partials, BillionsOfPartialsAdd) {
  const std::vector<float> floats = {-0x1.fffffep90F, -0x1p-149F};
  const Cells sums = partial(Op::sum, floats);
  const Bytes sum = finished(queue, {Op::sum, Type::f32}, (1 << 30) * sums);
  EXPECT_EQ(*reinterpret_cast<const float*>(sum.data()), -0x1.fffffep120F);

  for (const float odd : {INFINITY, -INFINITY, NAN}) {
    const Cells cells = INT32_MAX * partial(Op::sum, std::array{odd});
    const Bytes answer = finished(queue, {Op::sum, Type::f32}, cells);
    EXPECT_THAT(*reinterpret_cast<const float*>(answer.data()), testing::NanSensitiveFloatEq(odd));
  }

  // Repeating the elements changes no variance, and ddof is lost in the count of some 2^61.
  const Kind kind{Op::var, Type::f64};
  for (const Data data : {Data::close, Data::spread}) {
    const Bytes x = random_elements(Type::f64, 1000, data, random);
    Cells cells = partials_of(host, kind, 1000, x);
    EXPECT_EQ(finished(queue, kind, INT32_MAX * cells, 1),
              finished(host, kind, INT32_MAX * cells, 1));
    EXPECT_EQ(finished(host, kind, INT32_MAX * cells), answers_of(kind, 1000, x));
    cells = (1 << 21) * cells;  // made the partial of one shard that is as many times longer
    std::copy_n(partials_of(host, kind, 0, x).begin(), 3, cells.begin());
    for (std::size_t k = 3; k + 1 < cells.size(); ++k) {
      if (k == 136 || k == 139) continue;  // the last limbs of the squares and of the count
      cells[k + 1] += cells[k] >> 32;
      cells[k] &= UINT32_MAX;
    }
    EXPECT_EQ(finished(queue, kind, (1 << 30) * cells, 1), answers_of(kind, 1000, x));
  }
}

TEST_P(Partials, FinishNamesWhatIsWrongWithATotal) {
  const Kind kind{Op::sum, Type::f32};
  const std::vector<float> x = {1, -2};
  const Cells good = partial(Op::sum, x);
  const auto changed = [&](std::size_t cell, std::int64_t value) {
    Cells cells = good;
    cells[cell] = value;
    return cells;
  };
  const std::int64_t later = good[1] + 4096;
  Cells of_later_version = changed(1, later);
  of_later_version[2] = later * later;
  const std::vector<std::pair<Cells, std::string>> totals = {
      {partial(Op::asum, x), "is for asum of f32, not sum of f32"},
      {good + partial(Op::nansum, x), "mixes partials"},
      {changed(1, good[1] - 1) + changed(1, good[1] + 1) + changed(2, 0), "mixes partials"},
      {of_later_version, "has version 2 of the format"},
      {Cells(good.size()), "counts 0 partials"},
      {changed(0, std::int64_t{1} << 31), "counts 2147483648 partials"},
      {changed(1, 7), "has no header"},
      {changed(4, -1), "-1 in cell 4"},
      {changed(5, std::int64_t{1} << 32), "4294967296 in cell 5"},
      {changed(13, INT64_MIN), "in cell 13"},
      {changed(14, 2), "2 in cell 14"}};
  for (const auto& total : totals) {
    expect_refusal([&] { finished(queue, kind, total.first); }, total.second);
    Cells three = good;
    for (int k = 0; k < 2; ++k) three.insert(three.end(), total.first.begin(), total.first.end());
    expect_refusal([&] { finished(queue, kind, three); }, "of output 1 ");
  }
  expect_refusal([&] { finished(queue, kind, partial(Op::sum, std::vector<double>{1})); },
                 "is for sum of f64, not sum of f32");
  expect_refusal(
      [&] {
        finished(queue, kind, {good.begin(), good.end() - 1});
      },
      "has 14 cells, and each output of sum of f32 has 15");
  expect_refusal([&] { finished(queue, kind, good, 1); }, "sum takes no ddof");

  Cells crowded = partial(Op::var, std::vector<double>{1});
  crowded[139] = 1 << 30;
  expect_refusal([&] { finished(queue, {Op::var, Type::f64}, crowded, 1); }, "2^62 elements");
}

INSTANTIATE_TEST_SUITE_P(, Partials, testing::Values("host", "opencl:0", "cuda:0"),
                         [](const auto& about) {
                           return about.param.substr(0, about.param.find(':'));
                         });

// Long enough for several threads and the vector paths.
TEST(PartialsOnTheHost, ThreadsAndVectorsChangeNoCell) {
  const Queue host = Queue::open("host");
  std::mt19937_64 random;
  const Cells cuts = {0, 5, 5, 190'000, 200'000};
  for (const Kind& kind : std::vector<Kind>{{Op::nanvar, Type::f32}, {Op::dot, Type::f64}}) {
    for (const Data data : kEveryData) {
      const Bytes x = random_elements(kind.second, 200'001, data, random);
      for (const Geometry& geometry :
           {Geometry(200'000), Geometry::along({50'000, 4}, 0), Geometry::along({40, 5000}, 1),
            Geometry::segments(200'000, 4)}) {
        EXPECT_EQ(
            partials_of(host, kind, geometry, x, cuts, {{"THREADS", "3"}}),
            partials_of(host, kind, geometry, x, cuts, {{"THREADS", "1"}, {"ISA", "portable"}}))
            << name_of(kind, data);
      }
    }
  }
}

// Stores an f32's bits at byte `at`, or their upper half for a bf16.
void put_bits(Bytes& x, std::size_t at, std::size_t width, std::uint32_t bits) {
  std::memcpy(&x[at], reinterpret_cast<const char*>(&bits) + 4 - width, width);
}

// Full mantissas of one sign, at each exponent, among terms too far apart to add in floating point.
TEST(PartialsOnTheHost, NoSliceOfASumOverflows) {
  const Queue host = Queue::open("host");
  for (const Type type : {Type::f32, Type::bf16}) {
    const std::size_t width = bytes_of(type);
    for (std::uint32_t head = 0; head < 512; ++head) {
      Bytes x(16 << 10);
      for (std::size_t at = 0; at < x.size(); at += width) {
        const std::uint32_t bits = at == 0 ? 0x7f7fffff : at == 4 ? 0x10001 : head << 23 | 0x7fffff;
        put_bits(x, at, width, bits);
      }
      const Kind kind{Op::sum, type};
      ASSERT_EQ(partials_of(host, kind, x.size() / width, x),
                partials_of(host, kind, x.size() / width, x, {0}, {{"ISA", "portable"}}))
          << head;
    }
  }
}

// Long enough that the bins take a part of each tile, and must be flushed on the way.
TEST(PartialsOnTheHost, SlicesAndBinsShareALongSum) {
  const Queue host = Queue::open("host");
  for (const Kind& kind :
       {Kind{Op::sum, Type::f32}, {Op::asum, Type::f32}, {Op::sum, Type::bf16}}) {
    const std::size_t width = bytes_of(kind.second);
    const std::size_t n = 9'000'001;
    Bytes x(n * width);
    const auto matches_portable = [&] {
      return partials_of(host, kind, n, x, {0}, {{"THREADS", "1"}}) ==
             partials_of(host, kind, n, x, {0}, {{"ISA", "portable"}});
    };
    // Most fall into one bin. The rest have every finite exponent.
    for (std::uint32_t i = 0; i < n; ++i)
      put_bits(x, i * width, width, i % 7 == 0 ? i * 0x9e3779b9 % 0x7f800000 : 0xc07fffff);
    EXPECT_TRUE(matches_portable());
    put_bits(x, n / 8 * width, width, 0x7f800000);
    EXPECT_TRUE(matches_portable()) << "with an infinity";
  }
}

// A line holds the operator, the type, the number of elements, their bits, the answer's bits and
// the cells. For dot, y is x.
TEST(PartialsOnTheHost, Version1IsWrittenAndRead) {
  const Queue host = Queue::open("host");
  std::ifstream file(FIXTURES "/partials-v1.txt");
  int lines = 0;
  for (std::string line; std::getline(file, line); ++lines) {
    std::istringstream words(line);
    const auto next = [&] { return *std::istream_iterator<std::uint64_t>(words); };
    const Kind kind{Op(next()), Type(next())};
    const std::uint64_t n = next();
    const std::size_t width = bytes_of(kind.second);
    Bytes x(n * width);
    for (std::size_t at = 0; at < x.size(); at += width) {
      const std::uint64_t bits = next();
      std::memcpy(&x[at], &bits, width);
    }
    const std::uint64_t answer = next();
    const Cells stored(std::istream_iterator<std::int64_t>(words), {});

    Cells cells(partial_cells(kind.first, kind.second));
    Plan(host, {.op = kind.first, .type = kind.second, .geometry = n, .partial = true})
        .enqueue(host, kind.first == Op::dot ? Inputs(x, x) : Inputs(x), cells);
    EXPECT_EQ(cells, stored) << line;
    const Bytes bits = finished(host, kind, stored);
    EXPECT_EQ(std::memcmp(bits.data(), &answer, bits.size()), 0) << line;
  }
  EXPECT_EQ(lines, 12);
}

TEST(PartialsOnTheHost, InOneLine) {
  const std::vector<float> left = {1e30F, 1};
  const std::vector<float> right = {-1e30F};
  EXPECT_EQ(finish<float>(Op::sum, partial(Op::sum, left) + partial(Op::sum, right)), 1);
  const std::vector<int> whole = {INT32_MIN, 3};
  EXPECT_EQ(finish<int>(Op::dot, partial(Op::dot, whole, whole)), (std::int64_t{1} << 62) + 9);
  EXPECT_TRUE(std::isnan(finish<double>(Op::mean, partial(Op::mean, std::vector<double>{}))));
  // Zero is +0, and only an answer that underflows keeps its sign.
  EXPECT_FALSE(std::signbit(finish<float>(Op::sum, partial(Op::sum, std::array{-0.0F}))));
  EXPECT_TRUE(
      std::signbit(finish<float>(Op::mean, partial(Op::mean, std::array{-0x1p-149F, 0.0F, 0.0F}))));
}

TEST(PartialsOnTheHost, BadRequestsAreNamed) {
  const Queue host = Queue::open("host");
  const std::vector<float> x = {1, 2};
  std::array<std::int64_t, 14> short_of_one{};
  expect_refusal([] { return partial_cells(Op::max, Type::f32); }, "max of f32 has no partial");
  expect_refusal([] { return partial_cells(Op::mean, Type::i32); }, "mean is not defined on i32");
  expect_refusal([&] { Plan(host, {.op = Op::var, .ddof = 1, .partial = true}); },
                 "give it to finish");
  expect_refusal([&] { Plan(host, {.strategy = "tuned", .partial = true}); }, "made by exact");
  expect_refusal([&] { Plan(host, {.result = Type::f64, .partial = true}); }, "must be i64");
  expect_refusal([&] { Plan(host, {.geometry = {1ULL << 48, 0}, .partial = true}); }, "2^48");
  expect_refusal(
      [&] { Plan(host, {.geometry = 2, .partial = true}).enqueue(host, x, short_of_one); },
      "out has 112 bytes, and the plan needs 120");
  expect_refusal([&] { return partial(Op::dot, x); }, "two arrays");
  expect_refusal([] { return finish<float>(Op::sum, {}); }, "no cells");
}

}  // namespace
}  // namespace reducebench::test
