#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "core/device.h"

namespace rb {

class Kernel {
 public:
  virtual ~Kernel() = default;

  // This kernel's own limit, which can be below the device's.
  [[nodiscard]] virtual std::uint64_t max_group_size() const = 0;
  [[nodiscard]] virtual std::uint64_t local_bytes() const = 0;

  virtual void set_buffer(unsigned index, Buffer& buffer) = 0;
  // Part of a buffer, from a multiple of kArrayAlignment. This may be slow, and is not for timing.
  virtual void set_range(unsigned index, Buffer& buffer, std::uint64_t at, std::uint64_t bytes) = 0;
  // Local memory. CUDA has one such array, which is no argument, and ignores `index`.
  virtual void set_local(unsigned index, std::uint64_t bytes) = 0;
  virtual void set_bytes(unsigned index, std::span<const std::byte> bytes) = 0;
  template <class Scalar>
  void set(unsigned index, const Scalar& value) {
    set_bytes(index, std::as_bytes(std::span(&value, 1)));
  }

  // Returns without waiting.
  virtual void launch(std::uint64_t groups, std::uint64_t group_size) = 0;
};

class Program {
 public:
  virtual ~Program() = default;
  virtual std::unique_ptr<Kernel> kernel(const std::string& name) = 0;
};

// The route by which results reach the host. Peer libraries use it too, so that none is favoured.
class Outbox {
 public:
  virtual ~Outbox() = default;

  virtual Buffer& buffer() = 0;
  // Waits for all queued work, and returns what the buffer then holds.
  std::span<const std::byte> fetch() { return fetch_part(0, buffer().size()); }
  virtual std::span<const std::byte> fetch_part(std::uint64_t at, std::uint64_t bytes) = 0;
};

// A device that compiles source at run time and runs it from one in-order queue.
class KernelDevice : public Device {
 public:
  // Compiles each text once. Throws BuildError with the compiler's log.
  virtual Program& compile(const std::string& source) = 0;

  // With `written_once`, a kernel only stores to it, so it may lie in the host's memory.
  virtual std::unique_ptr<Outbox> make_outbox(std::uint64_t bytes, bool written_once) = 0;

  // Queues the filling of a whole buffer, whose size must be a multiple of 4.
  virtual void fill(Buffer& buffer, std::uint32_t word) = 0;
  // Waits for all queued work.
  virtual void finish() = 0;

  // For Reducer::arm().
  void poison(Buffer& buffer);
};

}  // namespace rb
