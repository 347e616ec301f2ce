// The peers on rows, columns and segments, and on the operators that none of them has.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "api/internals.h"
#include "backends/cuda/cuda_backend.h"
#include "cases/adapter.h"
#include "oracle/verdict.h"
#include "peers/peers.h"
#include "trial.h"

namespace rb {
namespace {

using ::testing::HasSubstr;
using Numbers = std::vector<std::uint64_t>;

// Of a whole number that the type holds exactly, and that is not 0 if the type has 16 bits.
std::uint64_t bits_in(Type type, std::uint64_t number) {
  const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(number));
  if (type == Type::f16) return (single >> 13) - (112 << 10);
  if (type == Type::bf16) return single >> 16;
  if (type == Type::f32) return single;
  return type == Type::f64 ? std::bit_cast<std::uint64_t>(static_cast<double>(number)) : number;
}

Buffer upload(Device& device, Type type, const Numbers& numbers) {
  const std::size_t width = info(type).bytes;
  std::vector<std::byte> bytes(numbers.size() * width);
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const std::uint64_t bits = bits_in(type, numbers[k]);
    std::memcpy(&bytes[k * width], &bits, width);
  }
  Buffer buffer = device.allocate(bytes.size());
  device.write(buffer, bytes.data());
  return buffer;
}

// Every third segment is empty, and the first starts at element 2.
Numbers offsets_for(const Problem& problem) {
  Numbers offsets = {2};
  for (std::uint64_t k = 0; k < problem.outputs(); ++k) {
    offsets.push_back(std::min(problem.n(), offsets.back() + k % 3 * k));
  }
  return offsets;
}

Numbers elements_of_output(const Problem& problem, const Numbers& x, const Numbers& offsets,
                           std::uint64_t k) {
  const bool is_cut = problem.form() == Form::segments;
  const std::uint64_t width = problem.width();
  const std::uint64_t first =
      is_cut ? offsets[k] : k / width * problem.length() * width + k % width;
  Numbers elements(is_cut ? offsets[k + 1] - first : problem.length());
  for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = x[first + i * width];
  return elements;
}

std::uint64_t true_bits(const Problem& problem, const Numbers& elements) {
  const Op op = problem.op;
  const Type type = problem.result_type();
  if (op == Op::sum) return bits_in(type, std::reduce(elements.begin(), elements.end()));
  const auto winner = info(op).of_values == Op::min ? std::ranges::min_element(elements)
                                                    : std::ranges::max_element(elements);
  if (info(op).family == Family::position) return elements.empty() ? -1 : winner - elements.begin();
  if (!elements.empty()) return bits_in(type, *winner);
  const double infinity = op == Op::min ? HUGE_VAL : -HUGE_VAL;
  return type == Type::f32 ? Value::of(type, static_cast<float>(infinity)).bits
                           : Value::of(type, infinity).bits;
}

// Compares each output, for small whole numbers, with that of a plain loop. Returns the notes.
Notes expect_right_outputs(const Strategy& peer, Device& device, const Problem& problem,
                           const Params& params = {}) {
  SCOPED_TRACE(fmt::format("{} {} {}: {} {} of {}", peer.info().name, info(problem.op).name,
                           info(problem.type).name, problem.outputs(), name_of(problem.form()),
                           problem.length()));
  Numbers x(problem.n());
  for (std::size_t k = 0; k < x.size(); ++k) x[k] = 1 + k * k % 1009 % 97;
  const Numbers offsets = offsets_for(problem);
  const auto reducer = std::get<0>(peer.prepare(problem, device, params));
  const Buffer in = upload(device, problem.type, x);
  const Buffer cuts = upload(device, problem.geometry.offsets_type().value_or(Type::i64), offsets);
  const Buffer out = device.allocate(problem.output_bytes());
  const Buffer workspace = device.allocate(reducer->workspace_bytes + 1);
  const Operands call{.x = in, .y = in, .out = out, .workspace = workspace, .offsets = cuts};
  device.fill(out, kPoison);
  reducer->enqueue(device, call);
  dynamic_cast<const Adapter&>(*reducer).deliver(device, call);

  std::vector<std::byte> written(out.bytes);
  device.read(out, written.data());
  const Type type = problem.result_type();
  Numbers got;
  Numbers expected;
  for (std::uint64_t k = 0; k < problem.outputs(); ++k) {
    got.push_back(Value::at(type, &written[k * info(type).bytes]).bits);
    expected.push_back(true_bits(problem, elements_of_output(problem, x, offsets, k)));
  }
  EXPECT_EQ(got, expected);
  return reducer->notes;
}

bool is_built(const StrategyPtr& peer) { return !peer->info().version.empty(); }

void expect_right_products(const Strategy& peer, Device& device) {
  for (const Type type : {Type::f32, Type::f64}) {
    for (const Geometry& geometry :
         {Geometry::along({301, 3}, 1), Geometry::along({5, 4099}, 1), Geometry::along({7, 1}, 1),
          Geometry::along({301, 3}, 0), Geometry::along({5, 4099}, 0),
          Geometry::along({3, 17, 5}, 1)}) {
      EXPECT_THAT(expect_right_outputs(peer, device, {Op::sum, type, geometry}).at("routine"),
                  HasSubstr("gemv"));
    }
  }
}

TEST(PeerOutputs, OpenBlasSumsRowsColumnsAndStacks) {
  const StrategyPtr peer = peer_named("openblas");
  if (!is_built(peer)) GTEST_SKIP() << refusal_of(*peer, {});
  expect_right_products(*peer, *Internals::device_of(Queue::open("host")));
}

TEST(PeerOutputs, CublasSumsRowsColumnsAndStacks) {
  const StrategyPtr peer = peer_named("cublas");
  if (!is_built(peer) || survey_cuda().devices.empty()) GTEST_SKIP() << "no cuBLAS, or no GPU";
  expect_right_products(*peer, *open_cuda(0));
}

TEST(PeerOutputs, CubReducesRowsAndSegmentsInEachForm) {
  const StrategyPtr cub = peer_named("cub");
  if (!is_built(cub) || survey_cuda().devices.empty()) GTEST_SKIP() << "no CUB, or no GPU";
  const auto device = open_cuda(0);
  for (const Operator& op : kOperators) {
    for (const TypeInfo& type : kTypes) {
      if (!refusal_of(*cub, {op.id, type.id, Geometry::along({2, 2}, 1)}).empty()) continue;
      for (const Type offsets : {Type::i32, Type::u64}) {
        expect_right_outputs(*cub, *device,
                             {op.id, type.id, Geometry::segments(50'000, 300, offsets)});
      }
      for (const std::uint64_t length : {3, 100, 9001}) {
        for (const char* form : {"faster", "fixed_size", "offsets"}) {
          const Problem problem{op.id, type.id, Geometry::along({37, length}, 1)};
          if (cub->refusal(problem, {}, {{"FORM", form}})) continue;  // an older CUB has one form
          EXPECT_THAT(expect_right_outputs(*cub, *device, problem, {{"FORM", form}}).at("form"),
                      testing::AnyOf("fixed_size", "offsets"));
        }
      }
    }
  }
}

TEST(PeerOutputs, EachPeerTakesOnlyTheFormsThatItHasCallsFor) {
  const std::map<std::string, std::string> forms = {
      {"cub", "rows segments "}, {"cublas", "rows columns "}, {"openblas", "rows columns "}};
  for (const StrategyPtr& peer : peers()) {
    if (!is_built(peer)) continue;
    std::string taken;
    for (const Geometry& geometry :
         {Geometry::along({4, 8}, 1), Geometry::along({4, 8}, 0), Geometry::segments(32, 4),
          Geometry::over({4, 8, 2}, {0, 2})}) {
      const Problem problem{Op::sum, Type::f32, geometry};
      if (refusal_of(*peer, problem).empty()) taken += fmt::format("{} ", name_of(problem.form()));
    }
    const std::string& name = peer->info().name;
    EXPECT_EQ(taken, forms.contains(name) ? forms.at(name) : "") << name;
  }
}

TEST(PeerOutputs, NoPeerTakesAMomentOrANanFormForAnotherOperator) {
  for (const StrategyPtr& peer : peers()) {
    for (const Op op : {Op::mean, Op::var, Op::std, Op::logsumexp, Op::nansum, Op::nanmean,
                        Op::nanvar, Op::nanstd, Op::nanmin, Op::nanmax}) {
      for (const Geometry& geometry : {Geometry(32), Geometry::along({4, 8}, 1)}) {
        EXPECT_NE(refusal_of(*peer, {op, Type::f32, geometry}), "")
            << peer->info().name << ' ' << info(op).name;
      }
    }
  }
}

TEST(PeerOutputs, CubRefusesWhatItWasNotBuiltFor) {
  const StrategyPtr cub = peer_named("cub");
  if (!is_built(cub)) GTEST_SKIP() << refusal_of(*cub, {});
  const Geometry huge = Geometry::along({1 << 16, 1 << 15}, 1);
  EXPECT_EQ(refusal_of(*cub, {Op::sum, Type::bf16, huge}), "");
  EXPECT_THAT(refusal_of(*cub, {Op::argmax, Type::f32, huge}), HasSubstr("2^31"));
  EXPECT_THROW((void)cub->refusal({Op::sum, Type::f32, huge}, {}, {{"FORM", "x"}}), UsageError);
}

}  // namespace
}  // namespace rb
