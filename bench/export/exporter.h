#pragma once

#include <string>

#include "cases/record.h"
#include "catalogue/catalogue.h"

namespace rb {

struct Exported {
  std::map<std::string, std::string> files;  // by name: a kernel, and the program that launches it
  std::string trial;                         // the command that builds and runs them
};

// The values of n that an exported program accepts.
struct SizeLimit {
  std::optional<std::uint64_t> only;
  std::uint64_t multiple = 1;

  [[nodiscard]] std::string text() const {
    return only ? fmt::format("only n = {}", *only)
                : fmt::format("only multiples of {} for n", multiple);
  }
};

// An exported program of ours for whole arrays takes any n. So where a strategy has other defaults
// for a small input, this gives the case those for a large one, in place of a tuning for the small
// one.
void suit_to_any_size(Case& spec, const Workload& workload, const DeviceInfo& device,
                      const Catalogue& catalogue);

// `record` is of a case that ran, with a strategy of ours or the user's on OpenCL or CUDA.
Exported export_case(const Record& record, const DeviceInfo& device, const Catalogue& catalogue,
                     const SizeLimit& limit = {});

}  // namespace rb
