#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "backends/host/host.h"
#include "inputs/source.h"
#include "oracle/oracle.h"
#include "oracle/verdict.h"

namespace rb::test {

Device& host_device();
// One of the host's strategies or peers.
const Strategy& strategy(std::string_view name);
// {ISA} for each instruction set that runs here, with each of the thread counts.
std::vector<Params> shapes(const std::vector<int>& thread_counts);

std::string describe(const Problem& problem, const Params& params);
Expected truth(const Problem& problem, const Sources& sources);

// A problem's input in host memory, with poison before and between its elements and nothing after.
class HostInput {
 public:
  HostInput(const Problem& problem, const Sources& sources);

  void replace(std::uint64_t first, const Source& elements);
  // Expects a second call to give the same bits.
  Value run(const Strategy& strategy, const Params& params = {});

  // The address of the first element of x, or of y.
  [[nodiscard]] const std::byte* first(bool of_y) const;

 private:
  Problem problem_;
  Buffer buffer_;
  ArrayView y_;
};

// Expects the answer `text` from every instruction set, on one thread and on three.
void expect_answer(std::string_view strategy_name, const Problem& problem, const Sources& sources,
                   const std::string& text);

template <class T>
void expect_answer(std::string_view strategy_name, Op op, Type type, const std::vector<T>& x,
                   const std::string& text) {
  const auto source = source_from(type, x);
  expect_answer(strategy_name, {op, type, x.size()}, {source, op == Op::dot ? source : nullptr},
                text);
}

// `values` spread evenly among `filler`, far enough apart to land in different vector loops.
template <class T>
std::vector<T> spread(const std::vector<T>& values, T filler) {
  constexpr std::size_t kGap = 5003;
  std::vector<T> all((values.size() + 1) * kGap, filler);
  for (std::size_t i = 0; i < values.size(); ++i) all[(i + 1) * kGap] = values[i];
  return all;
}

}  // namespace rb::test
