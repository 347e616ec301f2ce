#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/problem.h"
#include "inputs/source.h"
#include "oracle/oracle.h"

namespace rb {

// The whole of a source; nothing for a null one.
template <class T = std::byte>
std::vector<T> elements(const SourcePtr& source) {
  if (!source) return {};
  std::vector<T> all(source->size() * info(source->type()).bytes / sizeof(T));
  source->read(0, std::as_writable_bytes(std::span(all)));
  return all;
}

inline Expected truth(const Problem& problem, const Sources& sources) {
  const auto oracle = make_oracle(problem.op, problem.type, problem.ddof);
  oracle->add(elements(sources.x), elements(sources.y));
  return oracle->finish();
}

// Calls `test(op, type)` for every operator on every type that it takes.
template <class Test>
void for_each_pairing(Test test) {
  for (const auto& op : kOperators) {
    for (const auto& type : kTypes) {
      if (is_defined(op.id, type.id)) test(op.id, type.id);
    }
  }
}

inline std::string describe(const Problem& problem) {
  return std::string(info(problem.op).name) + "/" + std::string(info(problem.type).name) + "/" +
         std::to_string(problem.n());
}

}  // namespace rb
