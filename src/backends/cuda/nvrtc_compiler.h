#pragma once

#include <map>
#include <string>
#include <vector>

namespace rb {

// These need the toolkit's NVRTC, but no GPU and no driver. They throw DeviceError without it.
std::string nvrtc_version();

// Machine code for compute capability `architecture` (90 for 9.0). Throws BuildError with the log.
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
