#pragma once

#include <memory>

#include "cases/kernel_file.h"
#include "core/strategy.h"
#include "user_code/arguments.h"

namespace rb {

struct UserLaunch {
  std::uint64_t groups;
  std::uint64_t group_size;
  std::uint64_t scratch_bytes;  // for each item
  Finish finish;
  Form form;
  std::uint64_t spare_bytes;  // after each output, where a kernel that is misread may write

  [[nodiscard]] bool finishes() const { return finish == Finish::direct || form != Form::whole; }
};

// The notes of the reducer of a user's kernel.
inline constexpr const char* kEntryNote = "entry";
inline constexpr const char* kArgumentsNote = "args";
inline constexpr const char* kFinishNote = "finish";
inline constexpr const char* kOptionsNote = "compiler_options";
inline constexpr const char* kLanesNote = "numbers_per_cell";
inline constexpr const char* kGroupsNote = "groups";
inline constexpr const char* kScratchNote = "scratch_bytes_per_item";
inline constexpr const char* kWidthsNote = "argument_bytes";
inline constexpr const char* kWarningsNote = "compiler_log";

// `arguments` must match the program's signature.
std::shared_ptr<Reducer> make_user_reducer(const Problem& problem, Device& device,
                                           const UserProgram& program, const Arguments& arguments,
                                           const UserLaunch& launch);

}  // namespace rb
