#pragma once

#include <array>

#include "backends/host/cascade.h"
#include "backends/host/gather.h"
#include "backends/host/layout.h"

namespace rb::host {

// What the walkers of one plan share.
struct Feed {
  Feed(const Problem& problem, const LaneKernel& lanes, Type stored);

  // The most outputs whose totals stay in a core's nearest caches.
  static std::uint64_t strip_for(const LaneKernel& lanes);

  const LaneKernel& kernel;
  Gather gather;
  bool converts;
  bool skips_nan;
  std::int64_t stored_bytes;  // of an element in the input
  std::int64_t lane_bytes;    // and as the kernel takes it
  std::int64_t limit;         // the place after the input's last element
  std::uint64_t strip;
};

// Brings the elements of a batch of outputs to a kernel, for one thread. What is contiguous and of
// the kernel's type is read where it lies. The rest, and the input's end, is first gathered.
class Walker {
 public:
  static constexpr std::size_t kMostStrip = 4096;
  static constexpr std::size_t kTotalsBytes = 64 << 10;

  template <class T, std::size_t kCount>
  struct alignas(kLineBytes) Padded : std::array<T, kCount + 2 * kMostLanes> {};

  struct Scratch {
    std::array<Padded<std::byte, kTotalsBytes + kPageBytes / 2>, 3> totals;
    std::array<Padded<std::uint64_t, kStageLength>, 3>
        stages;  // x, y, and what is to be transposed
    Padded<std::uint64_t, kMostStrip> origins;
    Padded<std::int64_t, kStageLength> places;
    Padded<std::int64_t, kMostRows> starts;
    Padded<std::int64_t, kMostSegments> lengths;
  };

  // `x` and `y` point at place 0.
  Walker(const Feed& feed, const std::byte* x, const std::byte* y, Scratch& scratch)
      : feed_(feed), x_(x), y_(y), scratch_(scratch) {}

  // The totals over some of the elements of a batch, which last until the next call. The outputs
  // begin `shift` places after where the layout has them.
  Totals totals_of(const Layout& layout, Range outputs, Range elements, std::int64_t shift);
  // The same for all of the elements of segments.
  Totals totals_of(Runs runs);

 private:
  // Rows of a matrix whose columns lie `stride` apart.
  struct Rows {
    std::int64_t place;
    std::uint64_t first_index;
    std::uint64_t count;
    std::int64_t pitch;
    std::uint64_t index_step;
    std::size_t width;
    std::int64_t stride;
  };

  Totals across(const Layout& layout, std::int64_t corner, std::size_t width, Range elements);
  void add_in_streams(const Rows& rows, Cascade& cascade);
  void add_rows(const Rows& rows, Target target);

  Totals along(const Layout& layout, std::int64_t offset, Range outputs, Range elements);
  Totals along_in_bands(Runs runs, std::int64_t place);
  [[nodiscard]] bool can_read(const Runs& runs, std::int64_t place, std::int64_t stride) const;
  void add_runs(Runs runs, std::int64_t place, std::int64_t stride, Cascade& cascade);
  void add_scattered(const Runs& runs, std::int64_t place, Dimensions reduced, Range elements,
                     Cascade& cascade);

  Totals transposed(const Layout& layout, Range outputs, std::int64_t offset);

  [[nodiscard]] Cascade cascade_for(std::size_t outputs) const;
  [[nodiscard]] std::byte* origin(std::size_t output) const;
  [[nodiscard]] bool needs_origins(const Runs& runs, bool is_one_call) const;
  void choose_origin(std::size_t output, std::int64_t place, Dimensions reduced,
                     std::uint64_t length) const;
  // Calls fill(stage, input) for each input, and points `elements` at the stages.
  template <class Fill>
  void stage(Elements& elements, const Fill& fill) const;

  const Feed& feed_;
  const std::byte* x_;
  const std::byte* y_;
  Scratch& scratch_;
};

}  // namespace rb::host
