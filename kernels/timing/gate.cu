// Holds a CUDA stream while the host submits the work to be timed behind it. It gives up after some
// 10 ms, in case the submission itself waits for the stream.
extern "C" __global__ void gate(const volatile unsigned* open) {
  const long long start = clock64();
  while (*open == 0 && clock64() - start < 20000000) {
  }
}
