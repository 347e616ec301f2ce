#include "suite/lab/calibration.h"

#include <vector>

#include "suite/lab/event_timer.h"
#include "suite/lab/probes.h"

namespace rb {

Calibration calibrate(Arena& arena) {
  const DeviceInfo& device = arena.device().info();
  Calibration calibration;
  calibration.device_clock = has_sound_event_timer(arena);

  fill_for_reading(arena, ceiling_span(device));
  std::vector<Timed> entries;
  const ReadProbes probes = probe_whole_arena(arena, probe_shapes(device), entries);
  time_interleaved(entries, {}, calibration.device_clock);
  if (const Outcome* best = probes.best(calibration.device_clock)) {
    calibration.bytes_per_second = *probes.bytes_per_second(calibration.device_clock);
    calibration.shape = best->params;
  }
  return calibration;
}

}  // namespace rb
