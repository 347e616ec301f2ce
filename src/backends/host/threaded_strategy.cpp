#include "backends/host/threaded_strategy.h"

#include <fmt/core.h>

#include <atomic>

#include "backends/host/host.h"
#include "backends/host/host_reducer.h"
#include "backends/host/terms.h"
#include "core/error.h"
#include "core/text.h"

namespace rb {
namespace host {
namespace {

// More threads than CPUs are a fair experiment, but OpenMP exits if it cannot start one.
constexpr std::uint64_t kMostThreadsPerCpu = 8;

std::uint64_t chosen_threads(const Problem& problem, const DeviceInfo& device,
                             const Params& params) {
  const auto given = params.find("THREADS");
  if (given == params.end() || lower(given->second) == "auto") {
    return threads_worth_using(problem.bytes(), device.limits.compute_units);
  }
  const auto threads = parse_number<std::uint64_t>(given->second).value_or(0);
  if (threads == 0) {
    throw UsageError(fmt::format("THREADS={} is not a number of threads; use auto, or 1 or more",
                                 printable(given->second)));
  }
  return threads;
}

// Several shares a thread let the fast threads relieve a slow one.
std::uint64_t share_count(const Problem& problem, std::uint64_t threads,
                          std::uint64_t least_bytes) {
  constexpr std::uint64_t kMostPerThread = 32;
  if (threads == 1) return 1;
  return threads *
         std::clamp<std::uint64_t>(problem.bytes() / threads / least_bytes, 1, kMostPerThread);
}

// In elements, and a whole number of tiles' lines. A long share is an odd number of pages: streams
// that lie a power of two apart meet in the same cache sets and memory banks.
std::uint64_t share_length(const Problem& problem, std::uint64_t shares) {
  constexpr std::uint64_t kPagesWorthStaggering = 32;
  const std::uint64_t width = info(problem.type).bytes;
  const std::uint64_t bytes = ceil_div(problem.n, shares) * width;
  const std::uint64_t pages = ceil_div(bytes, kPageBytes);
  if (pages >= kPagesWorthStaggering) return (pages | 1) * kPageBytes / width;
  return ceil_div(bytes, kStreams * kLineBytes) * kStreams * kLineBytes / width;
}

// Each share has its own partial, so the answer does not depend on which thread took it.
class ThreadedReducer final : public HostReducer {
 public:
  ThreadedReducer(const Problem& problem, std::uint64_t threads, std::vector<PartialPtr> partials)
      : HostReducer(problem),
        threads_(static_cast<unsigned>(threads)),
        partials_(std::move(partials)),
        share_length_(share_length(problem, partials_.size())),
        taken_(partials_.size()) {}

 private:
  Value reduce(const std::byte* x, const std::byte* y) override {
    const std::size_t shares = partials_.size();
    const auto reduce_share = [&](std::size_t share) {
      Partial& partial = *partials_[share];
      partial.reader.aim(x, y);
      partial.reduce(part_of(problem().n, share_length_, share));
    };
    for (auto& taken : taken_) taken.clear(std::memory_order_relaxed);
    share_out(shares, 1, threads_, [&](Range own) {
      if (own.count == 1) return reduce_share(own.first);
      // Its own shares first, which it touched first; then any that others have not reached.
      for (std::size_t step = 0; step < shares; ++step) {
        const std::size_t share = (own.first + step) % shares;
        if (!taken_[share].test() && !taken_[share].test_and_set()) reduce_share(share);
      }
    });
    Partial& total = *partials_.front();
    for (const auto& later : std::span(partials_).subspan(1)) total.merge(*later);
    return total.finish();
  }

  unsigned threads_;
  std::vector<PartialPtr> partials_;
  std::uint64_t share_length_;
  std::vector<std::atomic_flag> taken_;
};

}  // namespace

ThreadedStrategy::ThreadedStrategy(std::string name, std::string description, std::string_view file,
                                   Rules rules)
    : Strategy({.name = std::move(name),
                .description = std::move(description),
                .backends = {Backend::host},
                .rules = rules,
                .usage = fmt::format("src/backends/host/{}", file)}) {}

std::vector<Parameter> ThreadedStrategy::parameters(const Problem& /*problem*/,
                                                    const DeviceInfo& device,
                                                    const Params& /*params*/) const {
  const std::uint64_t cpus = device.limits.compute_units;
  std::vector<std::string> candidates = {"auto"};
  for (std::uint64_t n = 1; n < cpus; n *= 2) candidates.push_back(std::to_string(n));
  candidates.push_back(std::to_string(cpus));
  return {{"THREADS", "auto", candidates,
           fmt::format("threads; auto is one for each {} of input, up to one a CPU",
                       format_bytes(kLeastBytesPerThread))},
          isa_parameter()};
}

std::optional<Skip> ThreadedStrategy::refusal(const Problem& problem, const DeviceInfo& device,
                                              const Params& params) const {
  const std::uint64_t threads = chosen_threads(problem, device, params);
  const std::uint64_t most = kMostThreadsPerCpu * device.limits.compute_units;
  if (auto skip = isa_refusal(params)) return skip;
  if (threads > most) {
    return Skip{fmt::format("THREADS={} is over the limit of {}, which is {} for each usable CPU",
                            threads, most, kMostThreadsPerCpu)};
  }
  return beyond_scope(problem);
}

Prepared ThreadedStrategy::prepare(const Problem& problem, Device& device,
                                   const Params& params) const {
  const Isa isa = chosen_isa(params);
  const std::uint64_t threads = chosen_threads(problem, device.info(), params);
  std::vector<PartialPtr> partials(share_count(problem, threads, least_share_bytes()));
  for (auto& partial : partials) partial = make_partial(problem, kernels_for(isa), params);

  auto reducer = std::make_unique<ThreadedReducer>(problem, threads, std::move(partials));
  reducer->params = params;
  for (const Parameter& parameter : parameters(problem, device.info(), params)) {
    reducer->params.emplace(parameter.name, parameter.default_value);
  }
  reducer->params["THREADS"] = std::to_string(threads);
  reducer->params["ISA"] = name_of(isa);
  const std::string version = highway_version();
  reducer->notes["simd"] = isa != Isa::portable ? "Highway " + version
                           : version.empty()    ? "portable loop: built without Highway"
                                                : "portable loop";
  return reducer;
}

std::optional<Skip> unless_real_sum(const Problem& problem) {
  if (is_real_sum(problem.op, problem.type)) return std::nullopt;
  return Skip{"it is for sum, dot, sumsq and asum of real floats"};
}

}  // namespace host

std::vector<StrategyPtr> host_strategies() {
  return {host::tuned_strategy(), host::compensated_strategy(), host::exact_strategy()};
}

}  // namespace rb
