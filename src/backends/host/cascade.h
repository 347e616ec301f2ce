#pragma once

#include <utility>

#include "backends/host/lane_kernel.h"

namespace rb::host {

// Totals in two levels, so that the chain of roundings over n calls is about the root of n long.
class Cascade {
 public:
  Cascade(const LaneKernel& kernel, Totals first, Totals second, Totals spare)
      : kernel_(kernel), recent_{first, true, spare}, older_{second, true, spare} {}

  // For one more call of the kernel on `count` outputs.
  Target next(std::size_t count) {
    if (++calls_ > most_calls_) {
      spill(count);
      calls_ = 0;
      ++most_calls_;
    }
    return {recent_.totals, std::exchange(recent_.fresh, false), recent_.spare};
  }

  // Brings both levels into one. Further calls add to that, and may be on fewer outputs.
  Target collapse(std::size_t count) {
    if (!older_.fresh) {
      spill(count);
      std::swap(recent_, older_);
    }
    return recent_;
  }

 private:
  void spill(std::size_t count) {
    if (older_.fresh) return std::swap(recent_, older_);
    if (!recent_.fresh) kernel_.merge(older_.totals, recent_.totals, count, 0);
    recent_.fresh = true;
  }

  const LaneKernel& kernel_;
  Target recent_;
  Target older_;
  std::uint64_t calls_ = 0;
  std::uint64_t most_calls_ = 32;
};

}  // namespace rb::host
