#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <random>
#include <string_view>
#include <type_traits>

#include "conformance/check_program.h"
#include "conformance/device_checks.h"
#include "conformance/history.h"
#include "core/text.h"

namespace rb {
namespace {

enum class Atomic : std::uint32_t {
  inc,
  dec,
  add,
  sub,
  bit_and,
  bit_or,
  bit_xor,
  min_signed,
  max_signed,
  min_unsigned,
  max_unsigned,
  xchg,
  cmpxchg
};

constexpr auto kAtomicNames = std::to_array<std::string_view>(
    {"inc", "dec", "add", "sub", "and", "or", "xor", "min_signed", "max_signed", "min_unsigned",
     "max_unsigned", "xchg", "cmpxchg"});

constexpr std::uint64_t kCells = 4;
constexpr std::uint64_t kTries = 2;

Params kernel_constants() {
  Params constants = {{"CELLS", std::to_string(kCells)}, {"TRIES", std::to_string(kTries)}};
  for (std::size_t i = 0; i < kAtomicNames.size(); ++i) {
    constants["DO_" + upper(kAtomicNames.at(i))] = std::to_string(i);
  }
  return constants;
}

// One atomic operation on words of one width, as the host works it out.
template <class Word>
struct Model {
  using Signed = std::make_signed_t<Word>;
  static constexpr int kBits = std::numeric_limits<Word>::digits;
  static constexpr Word kOnes = ~Word{0};
  static constexpr Word kSign = Word{1} << (kBits - 1);

  Atomic atomic;

  [[nodiscard]] Word apply(Word cell, Word operand, Word guess) const {
    switch (atomic) {
      case Atomic::inc:
        return cell + 1;
      case Atomic::dec:
        return cell - 1;
      case Atomic::add:
        return cell + operand;
      case Atomic::sub:
        return cell - operand;
      case Atomic::bit_and:
        return cell & operand;
      case Atomic::bit_or:
        return cell | operand;
      case Atomic::bit_xor:
        return cell ^ operand;
      case Atomic::min_signed:
        return std::min(static_cast<Signed>(cell), static_cast<Signed>(operand));
      case Atomic::max_signed:
        return std::max(static_cast<Signed>(cell), static_cast<Signed>(operand));
      case Atomic::min_unsigned:
        return std::min(cell, operand);
      case Atomic::max_unsigned:
        return std::max(cell, operand);
      case Atomic::xchg:
        return operand;
      default:
        return cell == guess ? operand : cell;
    }
  }

  [[nodiscard]] bool commutes() const {
    return atomic != Atomic::xchg && atomic != Atomic::cmpxchg;
  }

  // Counts start where they must carry or borrow out of the low 32 bits.
  [[nodiscard]] Word start() const {
    if (atomic == Atomic::inc) return 0xffffffff;
    if (atomic == Atomic::bit_and || atomic == Atomic::min_unsigned) return kOnes;
    if (atomic == Atomic::min_signed) return kSign - 1;
    return atomic == Atomic::max_signed ? kSign : 0;
  }

  // Random operands soon stop changing a cell under and, or, min and max. These keep it changing
  // from the first of its `calls` to the last.
  [[nodiscard]] Word lasting_operand(std::uint64_t call, std::uint64_t calls, Word random) const {
    const Word bit = Word{1} << (call * kBits / calls);
    const Word distance = static_cast<Word>(kOnes / calls * call);
    if (atomic == Atomic::bit_and) return ~bit;
    if (atomic == Atomic::bit_or) return bit;
    if (atomic == Atomic::min_signed || atomic == Atomic::min_unsigned) return start() - distance;
    if (atomic == Atomic::max_signed || atomic == Atomic::max_unsigned) return start() + distance;
    return random;
  }

  [[nodiscard]] std::string text(std::uint64_t word) const {
    return fmt::format("{:#0{}x}", word, 2 + kBits / 4);
  }

  [[nodiscard]] CheckOutcome judge(std::span<const Word> operands, std::span<const Word> found,
                                   Word last) const {
    std::vector<Step> steps;
    Word in_order = start();
    for (std::size_t call = 0; call < operands.size(); ++call) {
      const Word guess = call % kTries == 0 ? 0 : found[call - 1];
      steps.push_back({found[call], apply(found[call], operands[call], guess)});
      in_order = apply(in_order, operands[call], guess);
    }
    if (commutes() && last != in_order) {
      return {CheckStatus::failed,
              fmt::format("the cell is wrong after {} contending calls", operands.size()),
              text(in_order), text(last)};
    }
    const auto mismatch = find_break(start(), std::move(steps), last);
    if (!mismatch) return {};
    const auto seen = [&](std::uint64_t times) {
      return fmt::format("{} seen {} times", text(mismatch->value), times);
    };
    return {CheckStatus::failed,
            fmt::format("no order of {} contending calls gives the old values that they returned",
                        operands.size()),
            seen(mismatch->written), seen(mismatch->taken)};
  }
};

// Groups contend only where they run at once, and then must outlast the start of a CPU's threads.
std::uint64_t item_count(const DeviceInfo& device, bool global) {
  return global && device.limits.compute_units > 1 ? 16384 : 512;
}

template <class Word>
CheckOutcome check_atomic(KernelDevice& device, Atomic atomic, bool global) {
  constexpr bool kWide = sizeof(Word) == 8;
  if (kWide && !device.info().has("atomics_64")) {
    return {CheckStatus::skipped, "the device has no 64-bit atomics"};
  }
  const Model<Word> model{atomic};
  const std::uint64_t group_size = check_group_size(device.info());
  const std::uint64_t items = item_count(device.info(), global);
  const std::uint64_t groups = items / group_size;
  const std::uint64_t cell_count = global ? kCells : kCells * groups;
  const std::uint64_t calls = kTries * (global ? items : group_size);  // on each cell

  std::mt19937_64 generator;
  std::vector<Word> operands(cell_count * calls);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const auto random = static_cast<Word>(generator());
    operands[i] = i / calls % 2 == 0 ? random : model.lasting_operand(i % calls, calls, random);
  }
  DeviceVector cells(device, std::vector(cell_count, model.start()));
  DeviceVector given(device, operands);
  DeviceVector returned(device, std::vector(operands.size(), static_cast<Word>(kPoisonBits)));
  CheckProgram(device, "atomics.cl", kWide ? Type::u64 : Type::u32, kernel_constants())
      .launch(global ? "on_global" : "on_local", groups, group_size, cells, given, returned,
              static_cast<std::uint32_t>(atomic));

  const std::vector<Word> last = cells.read();
  const std::vector<Word> found = returned.read();
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    CheckOutcome outcome = model.judge(std::span(operands).subspan(cell * calls, calls),
                                       std::span(found).subspan(cell * calls, calls), last[cell]);
    if (outcome.status != CheckStatus::passed) return outcome;
  }
  return {};
}

}  // namespace

void add_atomic_checks(std::vector<DeviceCheck>& checks) {
  for (const bool global : {true, false}) {
    for (std::size_t i = 0; i < kAtomicNames.size(); ++i) {
      for (const int bits : {32, 64}) {
        const auto check = bits == 32 ? check_atomic<std::uint32_t> : check_atomic<std::uint64_t>;
        checks.push_back(
            {fmt::format("atomic/{}/{}/{}", global ? "global" : "local", kAtomicNames.at(i), bits),
             [=](KernelDevice& device) { return check(device, static_cast<Atomic>(i), global); }});
      }
    }
  }
}

}  // namespace rb
