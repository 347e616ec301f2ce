#pragma once

#include <map>
#include <string>

#include "oracle/oracle.h"
#include "suite/lab/arena.h"
#include "suite/lab/contender.h"

namespace rb {

// The first check: inputs whose answer no order of operations can change. Whoever differs is wrong.
void verify_patterns(Arena& arena, const Problem& problem, std::uint64_t seed,
                     const Contenders& contenders);

// The second check: every answer on the real input, against the oracle.
class Referee {
 public:
  // Loads the input into the arena.
  Referee(Arena& arena, const Problem& problem, Sources sources, double tolerance);

  // One untimed call, which fills in the outcome's value and errors.
  void examine(Contender& contender);
  // Judges a further answer. The outcome keeps the worst.
  void judge(Contender& contender, Value answer);

 private:
  void record(Contender& contender, Value answer);

  Arena& arena_;
  Problem problem_;
  Sources sources_;
  double tolerance_;
  Expected expected_;
  std::string digest_;
  double upload_seconds_;
  std::map<const Contender*, Value> first_answers_;
};

}  // namespace rb
