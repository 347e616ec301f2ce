// Verification can fail, and only where it should: reducers with one fault each, and sound ones
// that round as much as a textbook allows.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "../inputs/elements.h"
#include "backends/host/host.h"
#include "inputs/generator.h"
#include "inputs/scalar.h"
#include "measure/batch_invariance.h"
#include "measure/verification.h"
#include "oracle/arrangement.h"

namespace rb {
namespace {

using testing::HasSubstr;
using Places = std::vector<std::uint64_t>;

// One call, as a made-up reducer sees it.
struct Job {
  const Problem& problem;
  const Operands& call;
  std::vector<Places> places{};  // of each output's elements

  [[nodiscard]] std::vector<std::byte> gather(const ArrayView& array, std::size_t output) const {
    const std::size_t width = info(problem.type).bytes;
    std::vector<std::byte> own(places[output].size() * width);
    for (std::size_t i = 0; i < places[output].size(); ++i)
      std::copy_n(address_of(array) + (problem.offset() + places[output][i]) * width, width,
                  &own[i * width]);
    return own;
  }
  [[nodiscard]] std::span<std::byte> cell(std::int64_t output) const {
    const auto width = static_cast<std::int64_t>(info(problem.result_type()).bytes);
    return {address_of(call.out) + output * width, static_cast<std::size_t>(width)};
  }
  void write(std::int64_t output, Value value) const {
    std::memcpy(cell(output).data(), &value.bits, cell(output).size());
  }
  void reduce_exactly() const {
    const auto oracle = make_oracle(problem.op, problem.type, problem.ddof);
    for (std::int64_t k = 0; k < std::ssize(places); ++k) {
      Expected expected;
      oracle->solve(gather(call.x, k), gather(call.y, k), Places{0, places[k].size()},
                    {&expected, 1});
      write(k, expected.value);
    }
  }
  void reduce_floats(const std::function<float(const std::vector<float>&)>& fold) const {
    for (std::int64_t k = 0; k < std::ssize(places); ++k)
      write(k, Value::of(Type::f32,
                         fold(elements<float>(source_from_bytes(Type::f32, gather(call.x, k))))));
  }
};

using Body = std::function<void(Job&)>;

class MadeUp final : public Strategy {
 public:
  explicit MadeUp(Body body) : Strategy({.name = "made_up"}), body_(std::move(body)) {}

  [[nodiscard]] std::optional<Skip> refusal(const Problem&, const DeviceInfo&,
                                            const Params&) const override {
    return {};
  }
  [[nodiscard]] Prepared prepare(const Problem& problem, Device&, const Params&) const override {
    return std::make_shared<Runner>(problem, body_);
  }

 private:
  struct Runner final : Reducer {
    Runner(Problem problem, Body body) : problem(std::move(problem)), body(std::move(body)) {}

    void enqueue(Device& /*device*/, const Operands& call) const override {
      Job job{problem, call};
      const auto type = problem.geometry.offsets_type();
      const auto cut = [&](std::uint64_t k) {
        return Value::at(*type, address_of(call.offsets) + k * rb::info(*type).bytes).bits;
      };
      const std::uint64_t width = problem.width();
      const std::uint64_t step = width * problem.stride();
      for (std::uint64_t k = 0; k < problem.outputs(); ++k) {
        const auto first = type ? cut(k) : k / width * problem.length() * width + k % width;
        Places& own = job.places.emplace_back(type ? cut(k + 1) - first : problem.length());
        for (std::size_t i = 0; i < own.size(); ++i) own[i] = first + i * step;
      }
      body(job);
    }

    Problem problem;
    Body body;
  };

  Body body_;
};

const Places kCuts = {2, 9, 9, 10, 50, 53, 53, 53, 120, 127, 140, 171};
const Geometry kSegments = Geometry::segments(175, kCuts.size() - 1, Type::i32);
const Geometry kRows = Geometry::along({11, 13}, 1);
const Geometry kColumns = Geometry::along({2, 13, 6}, 1);

class SeveralOutputs : public testing::Test {
 protected:
  static Subject subject(const Strategy& strategy, const Problem& problem) {
    return {strategy,
            {},
            problem,
            0,
            problem.geometry == kSegments ? offsets_from(Type::i32, kCuts) : nullptr};
  }

  Outcome after_patterns(const Problem& problem, const Body& body) {
    const MadeUp strategy(body);
    PreparedCase prepared(subject(strategy, problem), buffer);
    verify_patterns(buffer, problem, 1, {&prepared});
    return prepared.outcome;
  }

  // For every operator, type and form.
  void expect_wrong(const Body& body, const std::string& reason = "") {
    for_each_pairing([&](Op op, Type type) {
      for (const Geometry& geometry : {kRows, kColumns, kSegments}) {
        const Problem problem{op, type, geometry};
        const Outcome outcome = after_patterns(problem, body);
        EXPECT_EQ(outcome.status, Status::wrong) << describe(problem) << name_of(problem.form());
        EXPECT_THAT(outcome.reason, HasSubstr(reason));
      }
    });
  }

  // The first call, and then three more as if they were timed.
  Outcome after_calls(const Problem& problem, const Body& body) {
    const MadeUp strategy(body);
    PreparedCase prepared(subject(strategy, problem), buffer);
    Verifier verifier(buffer, problem,
                      generate(Distribution::uniform, problem, 1, prepared.subject.offsets),
                      kDefaultTolerance);
    verifier.examine(prepared);
    for (int call = 0; call < 3; ++call)
      verifier.judge(prepared, prepared.call(buffer.next_copy()).value);
    verifier.conclude();
    return prepared.outcome;
  }

  CheckOutcome checked(Op op, Form form, const std::string& inputs, const Body& body) {
    return run_strategy_check({.op = op, .inputs = inputs, .form = form}, MadeUp(body), buffer);
  }

  Heartbeat heartbeat;
  InputBuffer buffer{open_host(), heartbeat};
};

TEST_F(SeveralOutputs, TheSoundReducerPasses) {
  for_each_pairing([&](Op op, Type type) {
    for (const Geometry& geometry :
         {kRows, kColumns, kSegments, Geometry::along({3, 0}, 1), Geometry::along({0, 3}, 1)}) {
      EXPECT_EQ(after_patterns({op, type, geometry}, &Job::reduce_exactly).reason, "");
      EXPECT_EQ(after_calls({op, type, geometry}, &Job::reduce_exactly).reason, "");
    }
  });
}

TEST_F(SeveralOutputs, OneElementInTheWrongOutputIsWrong) {
  expect_wrong([](Job& job) {
    job.places[3].push_back(job.places[4].front());
    job.places[4].erase(job.places[4].begin());
    job.reduce_exactly();
  });
}

TEST_F(SeveralOutputs, OneDroppedElementIsWrong) {
  expect_wrong([](Job& job) {
    job.places.back().pop_back();
    job.reduce_exactly();
  });
}

TEST_F(SeveralOutputs, AReadPastTheLastElementIsWrong) {
  expect_wrong([](Job& job) {
    job.places.back().push_back(job.problem.n());
    job.reduce_exactly();
  });
}

TEST_F(SeveralOutputs, TwoSwappedOutputsAreWrong) {
  for (const int other : {8, 9}) {
    expect_wrong(
        [=](Job& job) {
          std::swap(job.places[7], job.places[other]);
          job.reduce_exactly();
        },
        "for output 7,");
  }
}

TEST_F(SeveralOutputs, AnUnwrittenOutputIsWrong) {
  // Among the segments it is empty, so that for some operators the right answer is a NaN too.
  expect_wrong(
      [](Job& job) {
        const Value before = Value::at(job.problem.result_type(), job.cell(1).data());
        job.reduce_exactly();
        job.write(1, before);
      },
      "wrote no answer for output 1,");
}

TEST_F(SeveralOutputs, AWriteBesideTheOutputsIsWrong) {
  for (const int cell : {-1, 12, 40}) {
    expect_wrong(
        [=](Job& job) {
          job.reduce_exactly();
          job.write(cell, {});
        },
        fmt::format("outputs: to out[{}]", cell));
  }
}

TEST_F(SeveralOutputs, TheClassicFaultsOfSegmentsAndIndicesAreWrong) {
  const auto status = [&](Op op, const Geometry& geometry,
                          const std::function<void(Places&)>& spoil) {
    return after_patterns({op, Type::f32, geometry},
                          [&](Job& job) {
                            std::ranges::for_each(job.places, spoil);
                            job.reduce_exactly();
                          })
        .status;
  };
  for (const Op op : {Op::sum, Op::min, Op::argmax, Op::mean}) {
    EXPECT_EQ(status(op, kSegments,
                     [](Places& own) {
                       if (own.empty()) own = {9};
                     }),
              Status::wrong);
    EXPECT_EQ(status(op, kSegments,
                     [](Places& own) {
                       if (own.size() == 7 && own[0] == 2) own.insert(own.begin(), {0, 1});
                     }),
              Status::wrong);
  }
  EXPECT_EQ(after_patterns(
                {Op::argmax, Type::f32, kColumns},
                [](Job& job) {
                  job.reduce_exactly();
                  for (std::int64_t k = 0; k < std::ssize(job.places); ++k)
                    job.write(k, {Type::i64,
                                  job.places[k][Value::at(Type::i64, job.cell(k).data()).bits]});
                })
                .status,
            Status::wrong);
}

TEST_F(SeveralOutputs, EveryOutputOfEveryTimedCallIsJudged) {
  const auto with_error_in_third_call = [&](Op op, float error) {
    return after_calls({op, Type::f32, kRows}, [=, calls = 0](Job& job) mutable {
      job.reduce_exactly();
      const auto right = load<float>(job.cell(5).data(), 0);
      ++calls;
      job.write(5, Value::of(Type::f32, calls == 3 ? right + error : right));
    });
  };
  const Outcome rounded = with_error_in_third_call(Op::sum, 1e-5F);
  EXPECT_EQ(rounded.status, Status::ok);
  EXPECT_EQ(rounded.repeatable, false);
  EXPECT_EQ(rounded.output_index, 5);
  EXPECT_EQ(with_error_in_third_call(Op::sum, -0.01F).status, Status::inaccurate);
  EXPECT_EQ(with_error_in_third_call(Op::max, 1e-5F).status, Status::wrong);
  const Outcome steady = with_error_in_third_call(Op::sum, 0);
  EXPECT_EQ(steady.repeatable, true);
  EXPECT_EQ(steady.output_digest, rounded.output_digest);
  EXPECT_NE(steady.output_digest, with_error_in_third_call(Op::max, 0).output_digest);
}

TEST_F(SeveralOutputs, EachColdCopyHasItsOwnOffsetsAndOutputs) {
  const Problem problem{Op::sum, Type::f32, kSegments};
  buffer.reserve(InputLayout(problem, 1 << 16).total_bytes());
  buffer.load(problem, generate(Distribution::uniform, problem, 1, offsets_from(Type::i32, kCuts)));
  buffer.replicate(1 << 16);
  EXPECT_GE(buffer.layout().copy_bytes, problem.bytes());
  const Input other = buffer.next_copy();
  EXPECT_NE(other.out.offset, buffer.first_copy().out.offset);
  EXPECT_NE(other.offsets.offset, buffer.first_copy().offsets.offset);
  EXPECT_EQ(load<std::uint32_t>(address_of(other.offsets), 11), 171);
  EXPECT_EQ(load<std::uint32_t>(address_of(other.out), 10), kPoisonWord);
}

TEST_F(SeveralOutputs, BatchInvarianceIsFoundOut) {
  // It adds backwards in a batch of at least this many outputs.
  const auto found = [&](const Problem& problem, std::uint64_t turning_point) {
    const MadeUp strategy([=](Job& job) {
      job.reduce_floats([&](const auto& x) {
        return job.places.size() < turning_point ? std::accumulate(x.begin(), x.end(), 0.0F)
                                                 : std::accumulate(x.rbegin(), x.rend(), 0.0F);
      });
    });
    PreparedCase prepared(subject(strategy, problem), buffer);
    measure_batch_invariance(buffer, {&prepared}, 1);
    return prepared.outcome.batch_invariant;
  };
  for (const Geometry& geometry : {kRows, kColumns, kSegments}) {
    EXPECT_EQ(found({Op::sum, Type::f32, geometry}, 0), true);
    EXPECT_EQ(found({Op::sum, Type::f32, geometry}, 2), false);
    EXPECT_EQ(found({Op::sum, Type::f32, geometry}, 1000), false);
  }
  EXPECT_EQ(found({Op::sum, Type::f32, 100}, 2), std::nullopt);
  EXPECT_EQ(found({Op::sum, Type::i32, kRows}, 2), std::nullopt);
}

float running_mean(const std::vector<float>& x) {
  float mean = 0;
  for (std::size_t i = 0; i < x.size(); ++i) mean += (x[i] - mean) / static_cast<float>(i + 1);
  return mean;
}

float welford(const std::vector<float>& x) {
  float mean = 0;
  float scatter = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const float gap = x[i] - mean;
    mean += gap / static_cast<float>(i + 1);
    scatter += gap * (x[i] - mean);
  }
  return scatter / static_cast<float>(x.size());
}

float two_passes(const std::vector<float>& x) {
  const auto n = static_cast<float>(x.size());
  const float mean = std::accumulate(x.begin(), x.end(), 0.0F) / n;
  return std::accumulate(x.begin(), x.end(), 0.0F,
                         [=](float sum, float one) { return sum + (one - mean) * (one - mean); }) /
         n;
}

float online_logsumexp(const std::vector<float>& x) {
  float top = -INFINITY;
  float sum = 0;
  for (const float one : x) {
    const float next = std::max(top, one);
    sum = sum * std::exp(top - next) + std::exp(one - next);
    top = next;
  }
  return top + std::log(sum);
}

TEST_F(SeveralOutputs, StableMethodsInF32AreNeverWrong) {
  using Fold = float (*)(const std::vector<float>&);
  const std::vector<std::pair<Op, Fold>> methods = {
      {Op::mean, running_mean},
      {Op::var, welford},
      {Op::var, two_passes},
      {Op::logsumexp, online_logsumexp},
      {Op::std, [](const std::vector<float>& x) { return std::sqrt(welford(x)); }}};
  for (const auto& [op, fold] : methods) {
    for (const Geometry& geometry :
         {Geometry(3), Geometry(9001), Geometry::along({500, 2}, 1), Geometry::along({9, 257}, 1),
          Geometry::along({30'001, 3}, 0)}) {
      const Problem problem{op, Type::f32, geometry};
      EXPECT_EQ(
          after_patterns(problem, [fold = fold](Job& job) { job.reduce_floats(fold); }).reason, "")
          << describe(problem);
    }
  }
}

TEST_F(SeveralOutputs, AOnePassVarianceFailsOnALargeMeanAndWelfordsDoesNot) {
  const auto one_pass = [](const std::vector<float>& x) {
    const auto n = static_cast<float>(x.size());
    const float sum = std::accumulate(x.begin(), x.end(), 0.0F);
    return (std::inner_product(x.begin(), x.end(), x.begin(), 0.0F) - sum * sum / n) / n;
  };
  for (const Form form : {Form::whole, Form::rows, Form::columns, Form::segments}) {
    const auto status = [&](const auto& fold) {
      return checked(Op::var, form, "large_mean",
                     [&](Job& job) {
                       job.reduce_floats([&](const std::vector<float>& x) {
                         const auto n = static_cast<float>(x.size());
                         return fold(x) * n / (n - static_cast<float>(job.problem.ddof));
                       });
                     })
          .status;
    };
    EXPECT_EQ(status(one_pass), CheckStatus::failed) << name_of(form);
    EXPECT_EQ(status(welford), CheckStatus::passed) << name_of(form);
  }
}

TEST_F(SeveralOutputs, CheckFindsAFiniteIdentityAndAShortCountOfRows) {
  EXPECT_THAT(checked(Op::min, Form::segments, "",
                      [](Job& job) {
                        job.reduce_floats([](const auto& x) {
                          return x.empty() ? INFINITY : std::min(std::ranges::min(x), 3e38F);
                        });
                      })
                  .reason,
              HasSubstr("inf, inf] among other segments"));
  const MadeUp short_count([](Job& job) {
    job.places.resize(job.places.size() % 65536);
    job.reduce_exactly();
  });
  const StrategyCheck check{.effort = StrategyCheck::Effort::large, .form = Form::rows};
  EXPECT_THAT(run_strategy_check(check, short_count, buffer).reason,
              HasSubstr("--shape 70001x3 --axis 1"));
}

}  // namespace
}  // namespace rb
