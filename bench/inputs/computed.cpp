#include "inputs/computed.h"

#include <algorithm>
#include <array>
#include <utility>

#include "inputs/scalar.h"

namespace rb {
namespace {

template <class Scalar>
class ComputedSource final : public Source {
 public:
  ComputedSource(Type type, std::uint64_t size, Filler<Scalar> fill)
      : Source(type, size), fill_(std::move(fill)) {}

  void read(std::uint64_t first, std::span<std::byte> out) const override {
    const auto bytes = info(scalar_of(type())).bytes;
    for_each_chunk(out.size() / bytes, [&](std::size_t begin, std::size_t end) {
      std::array<Scalar, kBlock> scalars;
      for (auto at = begin; at < end; at += kBlock) {
        const auto block = std::span(scalars).first(std::min(kBlock, end - at));
        fill_(first * scalars_in(type()) + at, block);
        store_scalars(type(), block, out.data() + at * bytes);
      }
    });
  }

 private:
  Filler<Scalar> fill_;
};

}  // namespace

SourcePtr computed(Type type, std::uint64_t size, Filler<double> fill) {
  return std::make_shared<ComputedSource<double>>(type, size, std::move(fill));
}

SourcePtr computed(Type type, std::uint64_t size, Filler<std::uint64_t> fill) {
  return std::make_shared<ComputedSource<std::uint64_t>>(type, size, std::move(fill));
}

}  // namespace rb
