#include "jit/partial_kernel.h"

#include <fmt/format.h>

namespace rb {

KernelStrategy partial_kernel(const std::string& name, const PartialFormat& format,
                              std::string macros) {
  macros += fmt::format("#define TAG {}\n#define PARTIAL_CELLS {}\n#define NON_FINITE_CELL {}\n",
                        format.tag, format.cells, format.non_finite.at);
  for (const auto& [number, limbs] :
       {std::pair{"TERMS", format.terms}, {"COUNT", format.count}, {"ELEMENTS", format.elements}}) {
    macros += fmt::format("#define {}_OF_PARTIAL {{{}, {}, {}, {:d}}}\n", number, limbs.at,
                          limbs.count, limbs.first, limbs.is_signed);
  }
  const auto file = [&](const char* suffix) -> std::optional<SourceFile> {
    const std::string path = fmt::format("partials/{}{}.cl", name, suffix);
    if (!embedded_files().contains(path)) return std::nullopt;
    return SourceFile{"format", fmt::format("{}#include \"{}\"\n", macros, path)};
  };
  return {{.name = "partial"}, *file(""), file("_cpu")};
}

}  // namespace rb
