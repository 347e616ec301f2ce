#include "cases/input_cache.h"

#include "inputs/generator.h"
#include "inputs/input_file.h"

namespace rb {

Sources InputCache::sources_for(const Workload& workload) {
  const Problem problem = workload.problem();
  if (workload.data.files.empty()) {
    return generate(workload.data.generator, problem, workload.data.seed);
  }
  const auto& files = whole_files(workload.data, workload.type);
  const auto pick = [&](const SourcePtr& file) {
    return strided(file, problem.stride(), problem.offset());
  };
  return {pick(files.front()), info(problem.op).inputs() == 2 ? pick(files.back()) : nullptr};
}

const std::vector<SourcePtr>& InputCache::whole_files(const Data& data, std::optional<Type> type) {
  if (!files_.empty() && data == data_ && type == files_.front()->type()) return files_;
  files_.clear();
  data_ = data;
  std::vector<SourcePtr> opened;
  opened.reserve(data.files.size());
  for (const auto& path : data.files)
    opened.push_back(open_input({path, type, data.column_of(opened.size())}));
  files_ = std::move(opened);
  return files_;
}

}  // namespace rb
