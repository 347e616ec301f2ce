#pragma once

#include <cstdlib>
#include <memory>

#include "core/device.h"

namespace rb::host {

// Zeroed memory, on huge pages where the system grants them.
class HostBuffer final : public Buffer {
 public:
  HostBuffer(std::uint64_t bytes, std::uint64_t cpus);

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  void write(std::uint64_t at, std::span<const std::byte> bytes) override;
  void read(std::uint64_t at, std::span<std::byte> bytes) override;
  void copy_within(std::uint64_t from, std::uint64_t to, std::uint64_t count) override;

  [[nodiscard]] const std::byte* data() const { return memory_.get(); }

 private:
  struct Free {
    void operator()(std::byte* memory) const { std::free(memory); }
  };

  std::byte* checked(std::uint64_t at, std::uint64_t count);
  void copy(std::byte* to, const std::byte* from, std::uint64_t count) const;

  std::uint64_t size_;
  std::uint64_t cpus_;
  std::unique_ptr<std::byte, Free> memory_;
};

}  // namespace rb::host
