#include "jit/kernel_device.h"

#include "core/value.h"

namespace rb {

void KernelDevice::poison(Buffer& buffer) {
  fill(buffer, kPoisonWord);
  finish();
}

}  // namespace rb
