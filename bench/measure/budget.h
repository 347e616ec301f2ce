#pragma once

#include <map>
#include <optional>
#include <string>

#include "measure/prepared_case.h"

namespace rb {

// Predicts how long one call will take, from the same strategy at smaller sizes.
class Forecaster {
 public:
  // The predicted seconds, if they exceed `budget`. Where nothing yet seen tells, this runs growing
  // prefixes of `sources`, in the same form, until one does, and so overwrites the buffer.
  std::optional<double> excess(const Subject& subject, double budget, const Sources& sources,
                               InputBuffer& buffer);

  void remember(const Subject& subject, double seconds);

 private:
  struct Sample {
    std::uint64_t n = 0;
    double seconds = 0;
  };

  Sample& largest_sample(const Subject& subject);

  std::map<std::string, Sample> samples_;
};

}  // namespace rb
