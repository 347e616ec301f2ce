// Serves the oracle on standard input. A request is the line "OP TYPE N PIECE DDOF" and then the
// bytes of each array; the reply is the line "VALUE_BITS RESIDUAL MAGNITUDE HAS_NAN". A PIECE of 0
// asks for the way in which a short output among many is worked out.

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "oracle/oracle.h"

int main() {
  std::string op_name;
  std::string type_name;
  std::size_t n = 0;
  std::size_t piece = 0;
  std::size_t ddof = 0;
  while (std::cin >> op_name >> type_name >> n >> piece >> ddof && std::cin.ignore()) {
    const auto& op = *std::ranges::find(rb::kOperators, op_name, &rb::Operator::name);
    const auto& type = *std::ranges::find(rb::kTypes, type_name, &rb::TypeInfo::name);
    std::vector<char> input(n * type.bytes * op.inputs());
    std::cin.read(input.data(), std::ssize(input));
    const auto oracle = rb::make_oracle(op.id, type.id, ddof);
    const auto part = [&](int array, std::size_t first, std::size_t count) {
      if (array == op.inputs()) return rb::Oracle::Elements();
      return std::as_bytes(std::span(input))
          .subspan((array * n + first) * type.bytes, count * type.bytes);
    };
    for (std::size_t first = 0; piece > 0 && first < n; first += piece) {
      const std::size_t count = std::min(piece, n - first);
      oracle->add(part(0, first, count), part(1, first, count));
    }
    auto truth = oracle->finish();
    if (piece == 0) oracle->solve(part(0, 0, n), part(1, 0, n), std::vector{0UL, n}, {&truth, 1});
    std::cout << std::setprecision(21) << truth.value.bits << ' ' << truth.residual << ' '
              << truth.magnitude << ' ' << truth.has_nan << '\n'
              << std::flush;
  }
}
