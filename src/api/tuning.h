// The winners that `reducebench tune` stores, and which problems each one serves.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/strategy.h"

namespace rb {

// The cases that one winner is for.
struct TuningKey {
  std::string backend;
  std::string device;  // its name: ids shift when a driver is added
  std::string strategy;
  std::string op;
  std::string type;
  std::string size_class;
  std::int64_t stride = 1;
  std::string cache;
  Params fixed;      // by --param
  std::string form;  // form_class()

  friend bool operator==(const TuningKey&, const TuningKey&) = default;
};

struct Tuning {
  TuningKey key;
  std::string driver;  // with another driver or kernel text, it is stale
  std::string kernel_digest;
  Params params;  // those away from their defaults
  std::uint64_t n = 0;
  double seconds = 0;
  double default_seconds = 0;
};

// Sizes are classed in steps of 16. This is the size at the middle of n's class, 2^12 to 2^28.
std::uint64_t size_class(std::uint64_t n);

// "whole", or a form with the class of its length or width, in steps of 4: "rows:64".
std::string form_class(const Problem& problem);

// What a winner is sought for, or stored for.
struct TuningSubject {
  const Strategy& strategy;
  Problem problem;
  const DeviceInfo& device;
  Params fixed;
  bool cold = true;

  // Its key, driver and kernel digest under `params`, with no times.
  [[nodiscard]] Tuning identify(const Params& params) const;

  struct Match {
    std::optional<Params> params;  // of a winner that is fresh and that can run
    bool stale = false;            // there is only one for another kernel or driver
  };
  [[nodiscard]] Match match(const std::vector<Tuning>& winners) const;
};

// `chosen`, and whatever load_tuning() has to add to it.
Params with_loaded_tuning(const Strategy& strategy, const Problem& problem,
                          const DeviceInfo& device, const Params& chosen);

}  // namespace rb
