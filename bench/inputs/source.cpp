#include "inputs/source.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace rb {
namespace {

class MemorySource final : public Source {
 public:
  MemorySource(Type type, std::vector<std::byte> bytes)
      : Source(type, bytes.size() / info(type).bytes), bytes_(std::move(bytes)) {}

  void read(std::uint64_t first, std::span<std::byte> out) const override {
    std::copy_n(bytes_.data() + first * info(type()).bytes, out.size(), out.data());
  }

 private:
  std::vector<std::byte> bytes_;
};

class StridedSource final : public Source {
 public:
  StridedSource(SourcePtr whole, std::uint64_t stride, std::uint64_t offset)
      : Source(whole->type(),
               offset < whole->size() ? (whole->size() - offset - 1) / stride + 1 : 0),
        whole_(std::move(whole)),
        stride_(stride),
        offset_(offset) {}

  void read(std::uint64_t first, std::span<std::byte> out) const override {
    if (stride_ == 1) return whole_->read(offset_ + first, out);
    const auto bytes = info(type()).bytes;
    const auto batch = std::max<std::uint64_t>(kLongestRead / stride_, 1);
    std::vector<std::byte> dense;
    for (std::uint64_t done = 0; done < out.size() / bytes; done += batch) {
      const auto count = std::min(batch, out.size() / bytes - done);
      dense.resize(((count - 1) * stride_ + 1) * bytes);
      whole_->read(offset_ + (first + done) * stride_, dense);
      for (std::uint64_t i = 0; i < count; ++i) {
        std::memcpy(&out[(done + i) * bytes], &dense[i * stride_ * bytes], bytes);
      }
    }
  }

 private:
  static constexpr std::uint64_t kLongestRead = 1 << 19;

  SourcePtr whole_;
  std::uint64_t stride_;
  std::uint64_t offset_;
};

}  // namespace

SourcePtr source_from_bytes(Type type, std::vector<std::byte> bytes) {
  return std::make_shared<MemorySource>(type, std::move(bytes));
}

SourcePtr strided(SourcePtr whole, std::uint64_t stride, std::uint64_t offset) {
  if (stride == 0) return source_from_bytes(whole->type(), {});
  if (stride == 1 && offset == 0) return whole;
  return std::make_shared<StridedSource>(std::move(whole), stride, offset);
}

}  // namespace rb
