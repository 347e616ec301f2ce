// Keeps an OpenCL queue busy while the host submits the work to be timed behind it.
__kernel void gate(__global uint* out, uint turns) {
  uint state = turns;
  for (uint turn = 0; turn < turns; ++turn) state = (state ^ state >> 7) * 2654435761u + 1;
  *out = state;
}
