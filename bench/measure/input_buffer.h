#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "cases/heartbeat.h"
#include "cases/input_layout.h"
#include "core/strategy.h"
#include "inputs/source.h"
#include "measure/outputs.h"

namespace rb {

// Where one copy of a problem's arrays lies. With one input, `y` equals `x`.
struct Input {
  ArrayView x;
  ArrayView y;
  // These are empty for a whole array.
  ArrayView offsets{};
  ArrayView out{};     // poisoned, and must be left so
  ArrayView framed{};  // `out` and the poison around it
};

// The one buffer on a device that holds every input in turn. It is kept from group to group,
// because touching fresh memory costs more than most cases do.
class InputBuffer {
 public:
  using Piece = std::span<const std::byte>;
  using Observer = std::function<void(Piece x, Piece y)>;

  InputBuffer(std::shared_ptr<Device> device, Heartbeat& heartbeat)
      : device_(std::move(device)), heartbeat_(heartbeat) {}

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const std::shared_ptr<Device>& shared_device() const { return device_; }
  [[nodiscard]] const Buffer& memory() const { return buffer_; }
  [[nodiscard]] Heartbeat& heartbeat() const { return heartbeat_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const InputLayout& layout() const { return layout_; }
  [[nodiscard]] OutputsPool& outputs_pool() { return outputs_pool_; }

  // Makes room, and forgets what was there. Throws OutOfMemory.
  void reserve(std::uint64_t bytes);

  // Uploads one copy of the problem's elements, in pieces that `observe` sees on their way.
  // Returns the seconds that the uploading took.
  double load(const Problem& problem, const Sources& sources, const Observer& observe = {});
  // Replaces elements of x in that copy, from `index` on.
  void plant(std::uint64_t index, const Source& elements);
  // Repeats that copy across `span_bytes`. reserve() must have made room for it.
  void replicate(std::uint64_t span_bytes);

  [[nodiscard]] Input first_copy() const { return input_at(0); }
  // Every copy and the gaps between them, as one array.
  [[nodiscard]] Input all_copies() const {
    const ArrayView all =
        part_of(buffer_, layout_.start_of(0), layout_.copies * layout_.copy_bytes);
    return {all, all};
  }
  // Goes round the copies in an order that no prefetcher follows.
  Input next_copy();
  // Of the copy that it gave last, as one array: all that a strategy reads and writes, or as many
  // bytes; and likewise the elements.
  [[nodiscard]] Input bytes_of_copy() const { return run_of_copy(0, problem_.bytes()); }
  [[nodiscard]] Input elements_of_copy() const {
    return run_of_copy(layout_.before_x, problem_.element_bytes());
  }

 private:
  [[nodiscard]] Input input_at(std::uint64_t copy) const;
  [[nodiscard]] Input run_of_copy(std::uint64_t at, std::uint64_t bytes) const {
    const ArrayView run = part_of(buffer_, layout_.start_of(copy_) + at, bytes);
    return {run, run};
  }
  void write(std::uint64_t at, Piece bytes);
  void poison(std::uint64_t from, std::uint64_t to);
  void upload(std::uint64_t array_start, std::uint64_t first, Piece elements);
  void upload_offsets(const Source& offsets);
  void repeat(std::uint64_t start, std::uint64_t filled, std::uint64_t total);

  std::shared_ptr<Device> device_;
  Heartbeat& heartbeat_;
  Buffer buffer_;
  OutputsPool outputs_pool_;
  Problem problem_;
  InputLayout layout_{problem_};
  std::uint64_t copy_ = 0;
  std::uint64_t hop_ = 1;
  std::vector<std::byte> x_, y_, staging_;
};

}  // namespace rb
