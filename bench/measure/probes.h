#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "cases/check.h"
#include "measure/input_buffer.h"
#include "measure/prepared_case.h"
#include "measure/timing.h"

namespace rb {

// The problem that a read-only kernel is given for that many bytes.
Problem reading(std::uint64_t bytes);
// Overwrites the buffer with that many bytes for such a kernel.
void fill_for_reading(InputBuffer& buffer, std::uint64_t bytes);
// How many it must read for neither the caches nor the launch to matter.
std::uint64_t ceiling_span(const DeviceInfo& device);

// Read-only kernels of one or more shapes, to be timed among the cases that they judge.
class ReadProbes {
 public:
  using NextInput = std::function<Input()>;

  ReadProbes() = default;
  ReadProbes(InputBuffer& buffer, const std::vector<Params>& shapes, std::uint64_t bytes,
             const NextInput& next_input, std::vector<Timed>& entries);

  // After the timing: the fastest, if any ran.
  [[nodiscard]] const Outcome* best(bool device_clock) const;
  [[nodiscard]] std::optional<double> bytes_per_second(bool device_clock) const;

 private:
  std::deque<PreparedCase> cases_;
  std::uint64_t bytes_ = 0;
};

// Every shape that the device's read-only kernel has: the values of its first parameter.
std::vector<Params> probe_shapes(const DeviceInfo& device);

// All of the copies in the buffer, as one input of u32.
ReadProbes probe_whole_buffer(InputBuffer& buffer, const std::vector<Params>& shapes,
                              std::vector<Timed>& entries);

// Whether the device's clock agrees with the wall clock. Both functions overwrite the buffer.
bool has_sound_event_timer(InputBuffer& buffer);

CheckOutcome check_event_timer(InputBuffer& buffer);

}  // namespace rb
