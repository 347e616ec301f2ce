#include "backends/host/partials.h"

#include <cmath>
#include <cstring>
#include <limits>

#include "backends/host/threaded_strategy.h"

#include "core/made_once.h"

namespace rb::host {
namespace {

void write_word(const Limbs& limbs, std::uint64_t word, std::int64_t* partial) {
  partial[limbs.at] = static_cast<std::uint32_t>(word);
  partial[limbs.at + 1] = static_cast<std::uint32_t>(word >> 32);
}

// It wraps.
std::uint64_t read_word(const Limbs& limbs, const std::int64_t* total) {
  return total[limbs.at] + (static_cast<std::uint64_t>(total[limbs.at + 1]) << 32);
}

ExactTotals read_totals(const PartialFormat& format, const std::int64_t* total) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  ExactTotals totals;
  totals.terms.add(format.terms, total);
  totals.elements.add(format.elements, total);
  if (format.count.count > 0) totals.count = read_word(format.count, total);
  if (static_cast<std::uint32_t>(total[format.non_finite.at]) != 0) totals.terms.add(kInfinity);
  if (total[format.non_finite.at] >> 32 != 0) totals.terms.add(-kInfinity);
  return totals;
}

class IntegerPartials final : public Reducer {
 public:
  IntegerPartials(const PartialFormat& format, std::uint64_t outputs)
      : format_(format), outputs_(outputs) {}

  void enqueue(Device& /*device*/, const Operands& call) const override {
    const auto* sums = reinterpret_cast<const std::uint64_t*>(address_of(call.x));
    auto* partial = reinterpret_cast<std::int64_t*>(address_of(call.out));
    for (std::uint64_t k = 0; k < outputs_; ++k, partial += format_.cells) {
      format_.begin(partial);
      write_word(format_.terms, sums[k], partial);
    }
  }

 private:
  PartialFormat format_;
  std::uint64_t outputs_;
};

}  // namespace

const Strategy& real_partial_strategy() {
  return made_once([] { return ThreadedStrategy("partial", "", real_partial_reducer); });
}

std::shared_ptr<Reducer> integer_partials(const PartialFormat& format, std::uint64_t outputs) {
  return std::make_shared<IntegerPartials>(format, outputs);
}

void write_partial(const PartialFormat& format, const ExactTotals& totals, std::int64_t* partial) {
  format.begin(partial);
  totals.terms.write(format.terms, partial);
  totals.elements.write(format.elements, partial);
  if (format.count.count > 0) write_word(format.count, totals.count, partial);
  const double odd = totals.terms.non_finite();
  partial[format.non_finite.at] = (odd > 0 || std::isnan(odd) ? 1 : 0) +
                                  (odd < 0 || std::isnan(odd) ? std::int64_t{1} << 32 : 0);
}

void finish_totals(const PartialFormat& format, std::span<const std::int64_t> totals,
                   std::uint64_t ddof, std::byte* out) {
  constexpr std::uint64_t kShareLength = 256;
  const std::uint64_t outputs = totals.size() / format.cells;
  for (std::uint64_t k = 0; k < outputs; ++k) format.require_total(&totals[k * format.cells], k);
  const std::size_t bytes = info(format.result).bytes;
  const auto work = [&](std::size_t share, unsigned /*thread*/) {
    const auto [first, count] = share_of(outputs, kShareLength, share);
    for (std::uint64_t k = first; k < first + count; ++k) {
      const std::int64_t* total = &totals[k * format.cells];
      const std::uint64_t answer =
          is_integer(format.type)
              ? read_word(format.terms, total)
              : read_totals(format, total).answer(format.op, format.result, ddof).bits;
      std::memcpy(out + k * bytes, &answer, bytes);
    }
  };
  parallel_for(ceil_div(outputs, kShareLength), default_threads(), std::cref(work));
}

}  // namespace rb::host
