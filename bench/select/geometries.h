#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/selection.h"

namespace rb {

// The ways in which --shape, --axis and --segments divide an input. Everything throws UsageError.
class Geometries {
 public:
  explicit Geometries(const Selection& selection);

  // Generated data in each geometry. `sweep` holds the sizes for when --size gives none.
  std::vector<Workload> of_generated(const Workload& workload,
                                     const std::vector<std::uint64_t>& sweep);
  // The workload's n elements in each geometry. `own` is the shape that their file has.
  std::vector<Workload> of_file(const Workload& workload, const Shape& own);

 private:
  // A value of --shape.
  struct Pattern {
    std::string text;
    Shape factors;
    std::optional<std::size_t> free;  // the place of `n`, whose factor is 1

    explicit Pattern(std::string given);
    [[nodiscard]] Shape within(std::uint64_t size) const;
  };

  Workload segmented(Workload workload, const Segments& segments, std::uint64_t n);

  std::vector<std::uint64_t> sizes_;
  std::vector<Pattern> patterns_;
  std::vector<Segments> segments_;
  std::map<std::pair<const Segments*, std::uint64_t>, Segments> counted_;  // by n: it takes time
};

// The workload as an array of that shape, with an axis that counts from the front.
Workload shaped(Workload workload, Shape shape);

}  // namespace rb
