#include "core/partial_format.h"

#include <fmt/format.h>

#include <string>

namespace rb {
namespace {

constexpr std::int64_t kPartialVersion = 1;
constexpr std::int64_t kLimb = std::int64_t{1} << 32;
// With fewer than this no cell overflows.
constexpr std::int64_t kTooManyPartials = std::int64_t{1} << 31;

// Room for a sum of products of this many factors.
Limbs limbs_of_sum(std::size_t at, Type real, int factors, bool is_signed) {
  // A finite number is a multiple of 2^-below, and less than 2^above.
  const auto [below, above] = real == Type::f16   ? std::pair{24, 16}
                              : real == Type::f64 ? std::pair{1074, 1024}
                                                  : std::pair{149, 128};
  const int fractional = (factors * below + 31) / 32;
  const int whole = (factors * above + PartialFormat::kLengthBits + 31) / 32;
  return {at, static_cast<std::size_t>(fractional + whole), -fractional, is_signed};
}

[[noreturn]] void refuse_total(std::uint64_t output, const std::string& cause) {
  throw UsageError(fmt::format("the total{} {}",
                               output == 0 ? "" : fmt::format(" of output {}", output), cause));
}

}  // namespace

PartialFormat::PartialFormat(Op of_op, Type of_type) : op(of_op), type(of_type) {
  if (!has_partial(op, type)) {
    throw UsageError(
        fmt::format("{} of {} has no partial: only sums, norms, means and variances have one",
                    info(op).name, info(type).name));
  }
  result = is_integer(type) ? widest(type) : result_type(op, type);
  tag = kPartialVersion << 12 | static_cast<int>(op) << 4 | static_cast<int>(type);

  const bool is_variance = info(op).family == Family::variance;
  const Term term = is_variance ? Term::square : info(op).term;
  terms = is_integer(type) ? Limbs{kHeaderCells, 2}
                           : limbs_of_sum(kHeaderCells, scalar_of(type), multiplies(term) ? 2 : 1,
                                          term == Term::element || term == Term::product);
  non_finite = {terms.end(), is_integer(type) ? 0U : 1U};
  count = {non_finite.end(), is_variance || info(op).family == Family::mean ? 2U : 0U};
  elements = is_variance ? limbs_of_sum(count.end(), type, 1, true) : Limbs{count.end()};
  cells = elements.end();
}

void PartialFormat::begin(std::int64_t* partial) const {
  partial[0] = 1;
  partial[1] = tag;
  partial[2] = tag * tag;
}

// The mean of the tags' squares is the square of their mean only if all are equal.
void PartialFormat::require_header(const std::int64_t* total, std::uint64_t output) const {
  const std::int64_t partials = total[0];
  if (partials < 1 || partials >= kTooManyPartials) {
    refuse_total(output, fmt::format("is corrupt: its header counts {} partials, and a total has "
                                     "from 1 to 2^31 - 1",
                                     partials));
  }
  const std::int64_t found = total[1] / partials;
  if (found < 1 << 12 || found >= 1 << 16) refuse_total(output, "is corrupt: it has no header");
  if (total[1] != partials * found || total[2] != partials * found * found) {
    refuse_total(output, "mixes partials of different operators, types or versions, or is corrupt");
  }
  if (found == tag) return;
  if (found >> 12 != kPartialVersion) {
    refuse_total(output, fmt::format("has version {} of the format, and this library reads {}",
                                     found >> 12, kPartialVersion));
  }
  const std::size_t its_op = found >> 4 & 0xff;
  const std::size_t its_type = found & 0xf;
  refuse_total(
      output, fmt::format("is for {} of {}, not {} of {}",
                          its_op < kOperators.size() ? kOperators[its_op].name : "a later operator",
                          its_type < kTypes.size() ? kTypes[its_type].name : "a later type",
                          info(op).name, info(type).name));
}

// kernels/partials/finish.cl accepts the same totals.
void PartialFormat::require_total(const std::int64_t* total, std::uint64_t output) const {
  require_header(total, output);
  const std::int64_t partials = total[0];
  const auto require_cell = [&](std::size_t cell, bool is_sound) {
    if (is_sound) return;
    refuse_total(output, fmt::format("is corrupt: no {} partials add up to {} in cell {}", partials,
                                     total[cell], cell));
  };
  for (const Limbs& limbs : {terms, count, elements}) {
    for (std::size_t cell = limbs.at; cell < limbs.end(); ++cell) {
      const std::int64_t least = limbs.is_signed && cell + 1 == limbs.end() ? -kLimb : 0;
      require_cell(cell, total[cell] >= partials * least && total[cell] <= partials * (kLimb - 1));
    }
  }
  if (non_finite.count > 0) {
    const std::int64_t halves = total[non_finite.at];
    require_cell(non_finite.at,
                 halves >= 0 && halves % kLimb <= partials && halves / kLimb <= partials);
  }
  if (count.count > 0 && total[count.at] / kLimb + total[count.at + 1] >= 1 << 30) {
    refuse_total(output, "counts 2^62 elements or more, which is too many to finish");
  }
}

}  // namespace rb
