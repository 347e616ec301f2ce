#include "jit/kernel_device.h"

#include <map>
#include <mutex>

namespace rb {

struct KernelDevice::Programs {
  std::mutex mutex;
  std::map<std::string, std::unique_ptr<Program>> by_source;
};

KernelDevice::KernelDevice(const void* context, const void* device) {
  static std::mutex mutex;
  static std::map<std::pair<const void*, const void*>, std::weak_ptr<Programs>> in_use;
  const std::scoped_lock lock(mutex);
  std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Programs>& shared = in_use[{context, device}];
  programs_ = shared.lock();
  if (!programs_) shared = programs_ = std::make_shared<Programs>();
}

const Program& KernelDevice::compile(const std::string& source) {
  const std::scoped_lock lock(programs_->mutex);
  std::unique_ptr<Program>& program = programs_->by_source[source];
  if (!program) program = build(source);
  return *program;
}

}  // namespace rb
