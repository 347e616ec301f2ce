#include "measure/calibration.h"

#include <vector>

#include "measure/event_timer.h"
#include "measure/probes.h"

namespace rb {

Calibration calibrate(InputBuffer& buffer) {
  const DeviceInfo& device = buffer.device().info();
  Calibration calibration;
  calibration.device_clock = has_sound_event_timer(buffer);

  fill_for_reading(buffer, ceiling_span(device));
  std::vector<Timed> entries;
  const ReadProbes probes = probe_whole_buffer(buffer, probe_shapes(device), entries);
  time_interleaved(entries, {}, calibration.device_clock);
  if (const Outcome* best = probes.best(calibration.device_clock)) {
    calibration.bytes_per_second = *probes.bytes_per_second(calibration.device_clock);
    calibration.shape = best->params;
  }
  return calibration;
}

}  // namespace rb
