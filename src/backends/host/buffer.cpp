#include "backends/host/buffer.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstring>

#include "backends/host/threads.h"
#include "core/error.h"
#include "core/machine.h"
#include "core/strategy.h"
#include "core/text.h"

namespace rb::host {
namespace {

constexpr std::uint64_t kHugePageBytes = 2 << 20;

std::byte* allocate(std::uint64_t bytes) {
  const bool huge = bytes >= kHugePageBytes;
  void* memory = nullptr;
  // Linux grants more than it has, and kills the process that then touches it.
  if ((huge && bytes > available_memory()) ||
      posix_memalign(&memory, huge ? kHugePageBytes : kArrayAlignment,
                     std::max<std::uint64_t>(bytes, 1)) != 0) {
    throw OutOfMemory(fmt::format("{} do not fit in the {} of host memory that are free",
                                  format_bytes(bytes), format_bytes(available_memory())));
  }
#ifdef MADV_HUGEPAGE
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);  // a refusal only costs speed
#endif
  return static_cast<std::byte*>(memory);
}

}  // namespace

HostBuffer::HostBuffer(std::uint64_t bytes, std::uint64_t cpus)
    : size_(bytes), cpus_(cpus), memory_(allocate(bytes)) {
  // A page lands on the memory node of the thread that touches it first.
  share_out(bytes, kPageBytes, threads_worth_using(bytes, cpus),
            [&](Range part) { std::memset(memory_.get() + part.first, 0, part.count); });
}

void HostBuffer::write(std::uint64_t at, std::span<const std::byte> bytes) {
  copy(checked(at, bytes.size()), bytes.data(), bytes.size());
}

void HostBuffer::read(std::uint64_t at, std::span<std::byte> bytes) {
  copy(bytes.data(), checked(at, bytes.size()), bytes.size());
}

void HostBuffer::copy_within(std::uint64_t from, std::uint64_t to, std::uint64_t count) {
  copy(checked(to, count), checked(from, count), count);
}

std::byte* HostBuffer::checked(std::uint64_t at, std::uint64_t count) {
  if (at > size_ || count > size_ - at) {
    throw DeviceError(fmt::format("{} bytes at {} lie outside a buffer of {}", count, at, size_));
  }
  return memory_.get() + at;
}

void HostBuffer::copy(std::byte* to, const std::byte* from, std::uint64_t count) const {
  share_out(count, kPageBytes, threads_worth_using(count, cpus_),
            [&](Range part) { std::copy_n(from + part.first, part.count, to + part.first); });
}

}  // namespace rb::host
