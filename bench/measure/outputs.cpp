#include "measure/outputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/machine.h"
#include "core/text.h"
#include "inputs/digest.h"
#include "inputs/scalar.h"
#include "jit/kernel_device.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

Buffer host_memory(Device& device, std::uint64_t bytes) {
  constexpr std::uint64_t kLeast = 1 << 20;
  if (bytes > kLeast && bytes > available_memory() / 10 * 8) {
    throw OutOfMemory(
        fmt::format("the host has no room for a copy of its {} of outputs", format_bytes(bytes)));
  }
  bytes = std::max(bytes, kLeast);
  auto* kernels = dynamic_cast<KernelDevice*>(&device);
  return kernels != nullptr ? kernels->allocate_pinned(bytes) : device.allocate(bytes);
}

std::optional<std::int64_t> first_unpoisoned(const std::byte* base, std::int64_t from,
                                             std::int64_t to) {
  for (std::int64_t at = from; at < to; at += sizeof kPoisonWord) {
    if (load<std::uint32_t>(base + at, 0) != kPoisonWord) return at;
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t digest_of_outputs(std::span<const std::byte> bytes) {
  Digest digest;
  digest.add(bytes);
  return digest.number();
}

OutputsPtr OutputsPool::fetch(Device& device, const ArrayView& framed, const ArrayView& out) {
  const auto is_free = [](const auto& held) { return held.use_count() == 1; };
  std::erase_if(
      all_, [&](const auto& held) { return is_free(held) && held->memory.bytes < framed.bytes; });
  auto spare = std::ranges::find_if(all_, is_free);
  if (spare == all_.end()) {
    spare = all_.insert(
        spare, std::make_shared<Outputs>(Outputs{.memory = host_memory(device, framed.bytes)}));
  }

  Outputs& fetched = **spare;
  device.read(framed, address_of(fetched.memory));
  const auto before = static_cast<std::int64_t>(out.offset - framed.offset);
  const std::byte* first = address_of(fetched.memory) + before;
  fetched.bytes = {first, out.bytes};
  fetched.digest = digest_of_outputs(fetched.bytes);
  fetched.stray_byte = first_unpoisoned(first, std::ssize(fetched.bytes),
                                        static_cast<std::int64_t>(framed.bytes) - before);
  if (!fetched.stray_byte) fetched.stray_byte = first_unpoisoned(first, -before, 0);

  const auto twin = std::ranges::find_if(all_, [&](const auto& held) {
    return !is_free(held) && held->digest == fetched.digest &&
           held->stray_byte == fetched.stray_byte;
  });
  return twin != all_.end() ? *twin : *spare;
}

}  // namespace rb
