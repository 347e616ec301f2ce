// The usual ways to call a reduction kernel, and the inputs that tell them apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cases/convention.h"
#include "user_code/user_strategy.h"

namespace rb {

// An input on which a kernel must be right, and any parameters that are set for it alone.
struct Proof {
  Geometry geometry;
  Params params{};
};

// Values of the launch's parameters. They suit a kernel that passes all of the proofs.
struct Launch {
  Params params;
  std::vector<Proof> proofs;
};

class Conventions {
 public:
  Conventions(const ConventionSearch& search, KernelFacts facts);

  // Those that fit the signature and the given flags, the likeliest first. Each has its plainest
  // launch.
  [[nodiscard]] const std::vector<Convention>& all() const { return all_; }
  // Why there are none, if the signature alone is to blame; otherwise empty.
  [[nodiscard]] std::string why_none() const;
  // Whether the first is what the flags mean when they are left out.
  [[nodiscard]] bool begins_with_default() const { return defaults_ > 0; }
  // Whether its work-groups would all do the same, and the user has not said how many there are.
  [[nodiscard]] bool is_for_one_work_group() const;

  // So small that whatever a kernel makes of its arguments, it stays within a trial's memory.
  [[nodiscard]] Proof first_trial(const Convention& convention) const;
  // In the order in which to try them. Unless the user asks for one, none has a single work-group.
  [[nodiscard]] std::vector<Launch> launches(const Convention& convention) const;

 private:
  [[nodiscard]] bool fits(const Convention& convention) const;
  [[nodiscard]] std::vector<Convention> by_signature() const;
  [[nodiscard]] std::vector<Finish> finishes() const;
  [[nodiscard]] std::vector<Params> plain_launches(const Convention& convention) const;
  [[nodiscard]] std::uint64_t value_of(const char* name, const Params& launch) const;
  [[nodiscard]] Launch scaling(Params launch) const;

  const ConventionSearch& search_;
  KernelFacts facts_;
  std::string code_;
  std::vector<Type> types_;
  std::vector<Convention> all_;
  std::ptrdiff_t defaults_ = 0;  // the first few: one for each type that the default arguments fit
};

}  // namespace rb
