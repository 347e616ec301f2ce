// The ceiling: how fast a device reads memory when it has next to nothing else to do.

#include <functional>
#include <numeric>

#include "backends/host/threaded_strategy.h"
#include "catalogue/catalogue.h"
#include "core/names.h"
#include "jit/kernel_strategy.h"

namespace rb {
namespace host {
namespace {

constexpr std::size_t kLineWords = kLineBytes / sizeof(std::uint32_t);

std::uint32_t xor_of(std::span<const std::uint32_t> words) {
  return std::accumulate(words.begin(), words.end(), std::uint32_t{0}, std::bit_xor());
}

class Reading : public Method {
 public:
  using Partial = std::uint32_t;

  Reading(ReadKernel kernel, std::size_t streams) : kernel_(kernel), streams_(streams) {}

  Partial reduce(const Reader& reader, Range range, std::byte* /*scratch*/) const {
    const std::span words(reinterpret_cast<const std::uint32_t*>(reader.element(range.first)),
                          range.count);
    const auto lines = words.first(words.size() - words.size() % (streams_ * kLineWords));
    return (kernel_ != nullptr ? kernel_(lines) : read_portably(lines)) ^
           xor_of(words.subspan(lines.size()));
  }

  static void merge(const Reader& /*reader*/, Partial& seen, Partial later) { seen ^= later; }

  static Value finish(Partial seen) { return Value::of(Type::u32, seen); }

 private:
  [[nodiscard]] std::uint32_t read_portably(std::span<const std::uint32_t> words) const {
    const std::size_t stream = words.size() / streams_;
    std::array<std::uint32_t, kLineWords> line{};
    for (std::size_t i = 0; i < stream; i += kLineWords) {
      for (std::size_t s = 0; s < streams_; ++s) {
        for (std::size_t word = 0; word < kLineWords; ++word) {
          line[word] ^= words[s * stream + i + word];
        }
      }
    }
    return xor_of(line);
  }

  ReadKernel kernel_;
  std::size_t streams_;
};

// For xor of contiguous u32.
std::shared_ptr<Reducer> probe_reducer(const Problem& problem, const Kernels& kernels,
                                       unsigned threads, const Params& params) {
  const std::size_t streams = params.contains("STREAMS") ? std::stoul(params.at("STREAMS")) : 4;
  auto reducer = reducer_by(Reading(kernels.read(streams), streams), problem, threads);
  reducer->params["STREAMS"] = std::to_string(streams);
  return reducer;
}

class Probe final : public ThreadedStrategy {
 public:
  Probe() : ThreadedStrategy("read", "only reads: the memory's ceiling", probe_reducer) {}

  // Only the shapes: whoever looks for the ceiling times every combination.
  [[nodiscard]] std::vector<Parameter> parameters(const Problem& /*problem*/,
                                                  const DeviceInfo& /*device*/,
                                                  const Params& /*params*/) const override {
    return {{"STREAMS", "4", {"1", "2", "4", "8"}, "streams that each thread reads at once"}};
  }
};

}  // namespace
}  // namespace host

const Strategy& read_probe(Backend backend) {
  static const host::Probe on_host;
  static const StrategyPtr kernel = kernel_strategy("read_only", "reads the input", {}, "timing");
  return backend == Backend::host ? on_host : *kernel;
}

}  // namespace rb
