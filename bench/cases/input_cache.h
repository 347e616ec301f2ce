#pragma once

#include <vector>

#include "cases/case.h"

namespace rb {

// Gives a workload its elements. The files last opened stay open, since text takes time to parse.
class InputCache {
 public:
  Sources sources_for(const Workload& workload);

  // The files as they are, with no stride or offset. Throws UsageError.
  const std::vector<SourcePtr>& whole_files(const Data& data, std::optional<Type> type);

 private:
  Data data_;
  std::vector<SourcePtr> files_;
};

}  // namespace rb
