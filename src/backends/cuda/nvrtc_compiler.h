#pragma once

#include <map>
#include <string>
#include <vector>

namespace rb {

// Machine code for compute capability `architecture` (90 for 9.0), or PTX for the driver to finish
// if that is newer than NVRTC. This needs no GPU and no driver. Throws BuildError with the log, and
// DeviceError if no NVRTC serves.
std::string compile_cuda(const std::string& source, int architecture);

struct NvrtcJob {
  std::string source;
  std::vector<std::string> options;
  std::map<std::string, std::string> headers;  // by name
  std::vector<std::string> names;              // expressions whose symbols are wanted
};

struct NvrtcOutput {
  std::string machine_code;
  std::string log;
  std::vector<std::string> symbols;
};

// The same, in full.
NvrtcOutput run_nvrtc(const NvrtcJob& job, int architecture);

}  // namespace rb
