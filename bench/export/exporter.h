#pragma once

#include <string>

#include "cases/record.h"
#include "catalogue/catalogue.h"

namespace rb {

struct Exported {
  std::string kernel;  // the text of a .cl or .cu file
  std::string host;    // and of the program that launches it
  std::string build;   // the command that builds that
};

// The names of the two files, and of the program that is built from them.
struct ExportNames {
  std::string kernel;
  std::string host;
  std::string program;

  ExportNames(const std::string& stem, Backend backend);
};

// An exported program takes any n. So where one of our strategies has other defaults for a small
// input, this gives the case those for a large one, in place of a tuning for the small one.
void suit_to_any_size(Case& spec, const Workload& workload, const DeviceInfo& device,
                      const Catalogue& catalogue);

// `record` is of a case that ran, with a strategy of ours or the user's on OpenCL or CUDA.
Exported export_case(const Record& record, const DeviceInfo& device, const Catalogue& catalogue,
                     const ExportNames& names);

}  // namespace rb
