#pragma once

#include <optional>
#include <string>

#include "cases/convention.h"
#include "select/pick.h"

namespace rb {

// --kernel and the flags that go with it, as the user typed them.
struct KernelFlags {
  Words paths;
  std::string entry;
  std::string arguments;
  std::optional<Finish> finish;
  std::optional<int> axis;
};

// These throw UsageError.

Finish pick_finish(const std::string& given);

// Reads the files. A kernel that is not generic computes one operator, so `ops` may name only one.
KernelFiles read_kernels(const KernelFlags& flags, const Words& ops);

// As with a compiler's -D, a --param NAME that a kernel mentions means NAME=1.
void define_bare_macros(Words& params, const KernelFiles& kernels);

// What the command line says of the kernels. Of several types or values, it takes the first.
GivenFlags given_flags(const KernelFlags& flags, const Selection& selection);
// The same under --like, where the baseline's case says the rest. Empty if it has none of this
// file.
std::optional<GivenFlags> recorded_flags(const KernelFlags& flags, const std::string& baseline,
                                         const KernelFile& file);

// The flags that select the file as it now is, for a command.
std::string flags_of(const KernelFile& file);

}  // namespace rb
