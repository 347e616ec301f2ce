#include "cases/input_cache.h"

#include <tuple>
#include <utility>

#include "inputs/array_file.h"
#include "inputs/generator.h"
#include "inputs/input_file.h"

namespace rb {

Sources InputCache::sources_for(const Workload& workload) {
  const Problem problem = workload.problem();
  const Data& data = workload.data;
  const SourcePtr offsets =
      workload.segments.given() ? offsets_of(workload.segments, workload.n, data.seed) : nullptr;
  if (data.files.empty()) return generate(data.generator, problem, data.seed, offsets);

  const auto& files = whole_files(workload, workload.type);
  // The oracle reads several outputs at once, each from its own place.
  for (std::size_t k = 0; k < files_.size() && !problem.is_whole(); ++k) {
    if (std::exchange(accounts_[k].fortran_order, false))
      files_[k] = temporary_copy(*files_[k], data.files[k]);
  }
  const auto view_of = [&](const SourcePtr& file) {
    return strided(file, problem.stride(), problem.offset());
  };
  return {view_of(files.front()), info(problem.op).inputs() == 2 ? view_of(files.back()) : nullptr,
          offsets};
}

const std::vector<SourcePtr>& InputCache::whole_files(const Workload& workload,
                                                      std::optional<Type> type) {
  const auto reading = [](const Workload& w) {
    return std::tuple(w.data, info(w.op).skips_nan(), w.axis.has_value());
  };
  if (!files_.empty() && reading(workload) == reading(opened_for_) &&
      type == files_.front()->type())
    return files_;
  files_.clear();
  opened_for_ = workload;
  const Data& data = workload.data;
  accounts_.assign(data.files.size(), {});
  std::vector<SourcePtr> opened(data.files.size());
  for (std::size_t k = 0; k < opened.size(); ++k) {
    opened[k] = open_input({.path = data.files[k],
                            .type = type,
                            .column = data.column_of(k),
                            .layout = data.layout,
                            .op = workload.op,
                            .keeps_shape = workload.axis.has_value()},
                           accounts_[k]);
  }
  files_ = std::move(opened);
  return files_;
}

}  // namespace rb
