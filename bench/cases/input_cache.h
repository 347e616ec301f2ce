#pragma once

#include <vector>

#include "cases/case.h"

namespace rb {

// The notes of a case that say what was read from its first file, and from its second.
inline constexpr std::array kReadNotes = {"read", "second_read"};

// Gives a workload its elements. The files last opened stay open, since text takes time to parse.
class InputCache {
 public:
  Sources sources_for(const Workload& workload);

  // The workload's files as they are, with no stride or offset. Throws UsageError.
  const std::vector<SourcePtr>& whole_files(const Workload& workload, std::optional<Type> type);
  // Of each of those.
  [[nodiscard]] const std::vector<Account>& accounts() const { return accounts_; }

 private:
  Workload opened_for_;
  std::vector<SourcePtr> files_;
  std::vector<Account> accounts_;
};

}  // namespace rb
