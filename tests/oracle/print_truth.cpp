// Serves the oracle on standard input. A request is the line "OP TYPE N PIECE" and then the bytes
// of each array; the reply is the line "VALUE_BITS RESIDUAL MAGNITUDE HAS_NAN".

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
  while (std::cin >> op_name >> type_name >> n >> piece && std::cin.ignore()) {
    const auto& op = *std::ranges::find(rb::kOperators, op_name, &rb::Operator::name);
    const auto& type = *std::ranges::find(rb::kTypes, type_name, &rb::TypeInfo::name);
    std::vector<char> input(n * type.bytes * op.inputs());
    std::cin.read(input.data(), std::ssize(input));
    const auto oracle = rb::make_oracle(op.id, type.id);
    for (std::size_t first = 0; first < n; first += piece) {
      const auto from = [&](std::size_t array) {
        return std::as_bytes(std::span(input))
            .subspan((array * n + first) * type.bytes, std::min(piece, n - first) * type.bytes);
      };
      oracle->add(from(0), op.inputs() == 2 ? from(1) : std::span<const std::byte>());
    }
    const auto truth = oracle->finish();
    std::cout << std::setprecision(21) << truth.value.bits << ' ' << truth.residual << ' '
              << truth.magnitude << ' ' << truth.has_nan << '\n'
              << std::flush;
  }
}
