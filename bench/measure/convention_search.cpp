#include "measure/convention_search.h"

#include <algorithm>
#include <optional>

#include "measure/verification.h"
#include "user_code/arguments.h"
#include "user_code/conventions.h"

namespace rb {
namespace {

// A kernel that takes more elements for each item than it is thought to runs far past its input.
constexpr std::uint64_t kRoomForTrials = 64 << 20;
constexpr Thoroughness kBriefly{0.01};
constexpr int kCallsToShowARace = 4;

class ConventionFinder {
 public:
  ConventionFinder(const ConventionSearch& search, InputBuffer& buffer)
      : search_(search),
        buffer_(buffer),
        strategy_({search.file.name}, search.file),
        conventions_(search, strategy_.inspect(buffer.device(), search.given.params)) {}

  ConventionFound run() {
    const auto& all = conventions_.all();
    if (all.empty()) return {.mishap = conventions_.why_none()};
    ConventionFound guess{all.front(), true, conventions_.begins_with_default(), ""};
    if (conventions_.is_for_one_work_group()) {
      guess.mishap = "it never asks which work-group it is in, and would need --param GROUPS=1";
      return guess;
    }
    // A kernel that is written to the default arguments must leave its input alone.
    const bool may_get_a_copy = !guess.is_default && search_.given.arguments.empty();
    buffer_.reserve(std::min(kRoomForTrials, room_on(search_.device)));
    for (place_ = 0; place_ < std::ssize(all) && !search_.gives_up; ++place_) {
      Convention convention = all[place_];
      if (is_like_one_that_crashed(convention)) continue;
      Result first = attempt(convention, conventions_.first_trial(convention));
      if (may_get_a_copy && first.stray_write.starts_with(kWritesToInput)) {
        convention.arguments = with_copy(convention.arguments);
        first = attempt(convention, conventions_.first_trial(convention));
      }
      if (place_ == 0) guess = {convention, true, guess.is_default, first.stray_write};
      if (!first.stray_write.empty()) continue;
      if (const auto found = with_its_launch(convention))
        return {found, false, guess.is_default && found == guess.convention, ""};
    }
    return guess;
  }

 private:
  struct Result {
    bool is_right = false;
    bool races = false;
    std::string stray_write{};
  };

  [[nodiscard]] bool is_like_one_that_crashed(const Convention& convention) const {
    return std::ranges::any_of(search_.crashed, [&](int place) {
      const Convention& crashed = conventions_.all().at(place);
      return crashed.arguments == convention.arguments && crashed.launch == convention.launch;
    });
  }

  std::optional<Convention> with_its_launch(Convention convention) {
    for (const auto& [params, proofs] : conventions_.launches(convention)) {
      convention.launch = params;
      std::size_t passed = 0;
      Result last;
      while (passed < proofs.size() && (last = attempt(convention, proofs[passed])).is_right)
        ++passed;
      if (passed == proofs.size()) return convention;
      if (!last.stray_write.empty()) break;
      // It is understood, and has a race. Fewer work-groups would only hide that.
      if (passed > 0 && last.races) {
        convention.launch.erase("GROUPS");
        return convention;
      }
    }
    return std::nullopt;
  }

  Result attempt(const Convention& convention, const Proof& proof) {
    const UserStrategy strategy = strategy_.on_trial(convention.applied_to(search_.file));
    PreparedCase prepared({strategy,
                           joined(proof.params, search_.given.params),
                           {convention.op, convention.type, proof.geometry},
                           place_},
                          buffer_);
    if (!prepared.can_run()) return {};
    verify_user_code(buffer_, 1, prepared, kBriefly);
    const Outcome& outcome = prepared.outcome;
    if (outcome.stands()) return {.is_right = true};
    if (!outcome.value) return {.stray_write = outcome.reason};
    return {.races = prepared.subject.problem.is_whole() && answers_otherwise(prepared)};
  }

  // The buffer still holds the pattern on which it was wrong.
  bool answers_otherwise(PreparedCase& prepared) {
    for (int k = 0; k < kCallsToShowARace; ++k) {
      if (prepared.call(buffer_.first_copy()).value.text() != prepared.outcome.value) return true;
    }
    return false;
  }

  const ConventionSearch& search_;
  InputBuffer& buffer_;
  UserStrategy strategy_;
  Conventions conventions_;
  int place_ = 0;
};

}  // namespace

ConventionFound find_convention(const ConventionSearch& search, InputBuffer& buffer) {
  return ConventionFinder(search, buffer).run();
}

}  // namespace rb
