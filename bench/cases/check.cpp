#include "cases/check.h"

#include <fmt/format.h>

namespace rb {

std::string StrategyCheck::name() const {
  std::string text = fmt::format("strategy/{}/{}/{}", strategy, info(op).name, info(type).name);
  for (const auto& [key, value] : params) text += fmt::format("/{}:{}", key, value);
  return text;
}

}  // namespace rb
