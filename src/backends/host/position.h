#pragma once

#include <cstring>
#include <optional>

#include "backends/host/kernels.h"
#include "backends/host/scalar_loop.h"
#include "backends/host/threaded_reducer.h"

namespace rb::host {

// Operators that return an index. Carrying indices through the vector loop would slow it, so it
// finds only each piece's best key, and the one piece that wins is then searched in the same way.
// Every comparison is the operator's own, made on candidates in the order of their positions.
class Position : public Method {
 public:
  using Partial = std::optional<std::uint64_t>;  // the index of the winner

  Position(const Problem& problem, const Kernels& kernels)
      : kernel_(kernels.unrounded(problem.op, problem.type)),
        over_elements_(problem.op, problem.type),
        over_keys_(problem.op, info(problem.type).arithmetic),
        width_(info(problem.type).bytes),
        first_index_(info(problem.op).first_index) {}

  Partial reduce(const Reader& reader, Range range, std::byte* /*scratch*/) const {
    Partial winner;
    while (range.count > 0) range = narrow(reader, range, winner);
    return winner;
  }

  void merge(const Reader& reader, Partial& winner, Partial rival) const {
    if (!rival) return;
    const std::uint64_t holder = winner.value_or(*rival);
    const std::array indices = {std::min(holder, *rival), std::max(holder, *rival)};
    std::array<std::byte, 2 * sizeof(Stored<Type::c128>)> pair;
    std::memcpy(pair.data(), reader.element(indices[0]), width_);
    std::memcpy(pair.data() + width_, reader.element(indices[1]), width_);
    winner = indices[index_in(over_elements_.of_array({pair.data(), 2 * width_}))];
  }

  [[nodiscard]] Value finish(Partial winner) const {
    return winner ? Value{Type::i64, *winner + first_index_} : over_elements_.of_array({});
  }

 private:
  struct Leader {
    Range range;
    std::uint64_t key = 0;
  };

  // Judges the elements that fill no tile, and returns the best piece among the others.
  Range narrow(const Reader& reader, Range range, Partial& winner) const {
    Leader leader;
    reader.walk(
        range, kernel_ != nullptr,
        [&](const Tile& tile) {
          const auto keys = kernel_(tile);
          const std::uint64_t best = index_in(over_keys_.of(keys));
          const Leader rival{reader.range_of(tile[best]), keys[best]};
          leader = leader.range.count == 0 ? rival : better(leader, rival);
        },
        [&](const Piece& piece) {
          merge(reader, winner, piece.first + index_in(over_elements_(piece)));
        });
    return leader.range;
  }

  [[nodiscard]] Leader better(Leader a, Leader b) const {
    if (b.range.first < a.range.first) std::swap(a, b);
    return index_in(over_keys_.of(std::array{a.key, b.key})) == 0 ? a : b;
  }

  [[nodiscard]] std::uint64_t index_in(Value answer) const { return answer.bits - first_index_; }

  UnroundedKernel kernel_;
  ScalarLoop over_elements_;
  ScalarLoop over_keys_;
  std::size_t width_;
  std::uint64_t first_index_;
};

}  // namespace rb::host
