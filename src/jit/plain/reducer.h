#pragma once

#include <memory>

#include "core/strategy.h"
#include "jit/plain/arguments.h"

namespace rb {

struct PlainLaunch {
  std::uint64_t groups;
  std::uint64_t group_size;
  std::uint64_t scratch_bytes;  // for each item
  bool direct;
};

// The notes of a plain kernel's reducer.
inline constexpr const char* kEntryNote = "entry";
inline constexpr const char* kGroupsNote = "groups";
inline constexpr const char* kScratchNote = "scratch_bytes_per_item";
inline constexpr const char* kWidthsNote = "argument_bytes";
inline constexpr const char* kWarningsNote = "compiler_log";

// `arguments` must match the program's signature, and `device` be a PlainDevice too.
std::unique_ptr<Reducer> make_plain_reducer(const Problem& problem, KernelDevice& device,
                                            const PlainProgram& program, const Arguments& arguments,
                                            const PlainLaunch& launch);

}  // namespace rb
