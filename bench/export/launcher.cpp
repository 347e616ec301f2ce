#include "export/launcher.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rb {

Slices::Slices(const Problem& problem) {
  const std::uint64_t length = problem.length();
  const std::uint64_t width = problem.width();
  const auto let = [&](const char* name, const auto& value) {
    extents.push_back(fmt::format("{} = {}", name, value));
  };
  let("width", width);
  if (width == problem.outputs()) {  // the columns of one matrix, or a whole array
    elements = width;
    let("length", problem.is_whole() ? "n" : "n / width");
    let("outputs", "width");
  } else {
    elements = length * width;
    let("length", length);
    let("outputs", "n / length");
  }
  name = width == 1 || width == problem.outputs()
             ? fmt::format("rows of {} elements", elements)
             : fmt::format("matrices of {} x {}", length, width);
}

std::string host_operator(const Problem& problem) {
  Preprocessor text = embedded_preprocessor();
  define_problem(text, problem);
  text.include(embedded_file("ops/element.h"));
  text.include(embedded_file(fmt::format("ops/{}.h", info(problem.op).name)));
  return without_aliases(text.text(false));
}

std::string launch_line(Backend backend, const std::string& kernel, const std::string& groups,
                        const std::string& size, const std::string& shared,
                        const std::vector<std::string>& arguments) {
  if (backend == Backend::cuda) {
    return fmt::format("::{}<<<{}, {}{}>>>({});", kernel, groups, size,
                       shared.empty() ? "" : ", " + shared, fmt::join(arguments, ", "));
  }
  return fmt::format("launch(\"{}\", {}, {}, {});", kernel, groups, size,
                     fmt::join(arguments, ", "));
}

std::string literal_text(Value value) {
  return fmt::format("from_bits<{}>({:#x}) /* {} */", info(value.type).name, value.bits,
                     value.text());
}

std::string refusal_line(const std::string& condition, const std::string& why) {
  return fmt::format("if ({}) fail(\"{}\");", condition, why);
}

}  // namespace rb
