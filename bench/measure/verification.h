#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/check.h"
#include "measure/input_buffer.h"
#include "measure/prepared_case.h"
#include "oracle/envelope.h"
#include "oracle/oracle.h"
#include "oracle/partition.h"

namespace rb {

struct Thoroughness {
  double seconds = HUGE_VAL;  // for each case's trials beyond the essential ones
  std::uint64_t spacing = 0;  // as for patterns_for()
};

// The first check: inputs whose answer no order of operations can change. Whoever differs is wrong.
void verify_patterns(InputBuffer& buffer, const Problem& problem, std::uint64_t seed,
                     const PreparedCases& cases, Thoroughness thoroughness = {});

// The second check: every answer on the real input, against the oracle.
class Verifier {
 public:
  // Loads the input into the buffer.
  Verifier(InputBuffer& buffer, Problem problem, Sources sources, double tolerance);

  // One untimed call each, which fills in the outcome's value and errors. The truths of several
  // outputs are too many to keep, so each use of this works them out anew.
  void examine(const PreparedCases& cases);
  void examine(PreparedCase& prepared) { examine(PreparedCases{&prepared}); }
  // Judges the answer of a further call, which was the case's last. The outcome keeps the worst.
  void judge(PreparedCase& prepared, Value answer);
  // Must follow judge(), which puts off several outputs that differ from the first call's.
  void conclude();

 private:
  struct Answers {
    PreparedCase* prepared;
    const std::byte* outputs;
  };

  void judge_whole(PreparedCase& prepared, Value answer);
  void judge_outputs(const std::vector<Answers>& all, bool each_of_one_call);

  InputBuffer& buffer_;
  Problem problem_;
  Sources sources_;
  double tolerance_;
  Expected expected_;                   // of a whole array
  std::optional<Partition> partition_;  // of any other
  std::string digest_;
  double upload_seconds_;
  std::map<const PreparedCase*, Value> first_answers_;
  std::map<PreparedCase*, Envelope> put_off_;
};

// Both checks, over awkward sizes and special values. A user's strategy is told why it is wrong.
CheckOutcome run_strategy_check(const StrategyCheck& check, const Strategy& strategy,
                                InputBuffer& buffer, bool is_users = false);

// A larger input is not read back to see whether a kernel changed it. A function's always is.
inline constexpr std::uint64_t kLargestWatchedInput = 8 << 20;
// How the reason starts if it did.
inline constexpr const char* kWritesToInput = "it writes to its input";

// The first check, for a user's code. It has the buffer to itself, because it may write to the
// input and so spoil the answers of others.
void verify_user_code(InputBuffer& buffer, std::uint64_t seed, PreparedCase& prepared,
                      Thoroughness thoroughness = {});

// The arrays, and after them elements that change no answer.
Sources padded(const Sources& sources, Op op, std::uint64_t size);

// What further runs show about a kernel that was wrong on its problem: lines to follow its reason,
// each after a line end. Overwrites the buffer.
std::string diagnose(const Subject& subject, std::uint64_t seed, InputBuffer& buffer);

}  // namespace rb
