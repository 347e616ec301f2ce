#include "cases/function.h"

#include <fmt/format.h>

#include <utility>

#include "cases/case.h"

namespace rb {

FunctionForm FunctionForm::simplest(const Problem& problem) {
  FunctionForm simplest{{problem.length()}, {}, problem.form() == Form::segments, problem.ddof};
  if (problem.is_whole() || simplest.segments) return simplest;
  const std::uint64_t outer = problem.outputs() / problem.width();
  simplest.axis = outer > 1 ? 1 : 0;
  if (outer > 1) simplest.shape.insert(simplest.shape.begin(), outer);
  if (problem.width() > 1) simplest.shape.push_back(problem.width());
  return simplest;
}

std::optional<FunctionForm> FunctionForm::fitted_to(const Problem& problem) const {
  if (problem.ddof != ddof || (problem.form() == Form::segments) != segments) return std::nullopt;
  FunctionForm fitted = *this;
  fitted.shape.assign(shape.size(), 1);
  if (!axis) {
    if (!segments && !problem.is_whole()) return std::nullopt;
    fitted.shape.back() = problem.n();
    return elements_in(shape) == problem.n() ? *this : fitted;
  }
  if (Geometry::along(shape, *axis) == problem.geometry) return *this;
  std::uint64_t inner = problem.width();
  std::uint64_t outer = problem.outputs() / inner;
  if (*axis == 0 && problem.length() == 1) std::swap(outer, inner);  // such rows are columns too
  fitted.shape.front() = outer;
  fitted.shape.back() = inner;
  fitted.shape.at(*axis) = problem.length();
  if (elements_in(fitted.shape) != problem.n()) return std::nullopt;
  return fitted;
}

Form FunctionForm::form() const {
  if (segments) return Form::segments;
  if (!axis || shape.size() == 1) return Form::whole;
  return *axis + 1 == std::ssize(shape) ? Form::rows : Form::columns;
}

std::string FunctionForm::flags() const {
  const int rank = static_cast<int>(shape.size());
  std::string text = segments ? " --segments" : "";
  if (rank != (axis ? 2 : 1)) text += fmt::format(" --rank {}", rank);
  if (axis) text += fmt::format(" --axis {}", *axis > 1 ? *axis - rank : *axis);
  return ddof == 0 ? text : text + fmt::format(" --ddof {}", ddof);
}

}  // namespace rb
