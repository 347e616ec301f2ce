#include "inputs/source.h"

#include <algorithm>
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

}  // namespace

SourcePtr source_from_bytes(Type type, std::vector<std::byte> bytes) {
  return std::make_shared<MemorySource>(type, std::move(bytes));
}

}  // namespace rb
