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
  accounts_.assign(data.files.size(), {});
  std::vector<SourcePtr> opened(data.files.size());
  for (std::size_t k = 0; k < opened.size(); ++k)
    opened[k] = open_input({data.files[k], type, data.column_of(k), data.layout}, accounts_[k]);
  files_ = std::move(opened);
  return files_;
}

}  // namespace rb
