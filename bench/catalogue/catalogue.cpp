#include "catalogue/catalogue.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "functions/function_strategy.h"
#include "peers/peers.h"
#include "user_code/user_strategy.h"

namespace rb {

Catalogue::Catalogue(KernelFiles kernels, const PythonFunctions& functions,
                     const Interpreter* interpreter)
    : kernels_(std::move(kernels)),
      functions_(frameworks()),
      interpreter_(interpreter),
      strategies_(library_strategies()) {
  for (StrategyPtr& peer : peers()) add(std::move(peer));
  functions_.insert(functions_.end(), functions.begin(), functions.end());
  for (const PythonFunction& function : functions_) add(function_strategy(function, interpreter));
  for (const KernelFile& file : kernels_) add(user_strategy(file));
}

std::vector<std::string> Catalogue::names() const {
  std::vector<std::string> names;
  for (const auto& strategy : strategies_) add_once(names, strategy->info().name);
  return names;
}

StrategyPtr Catalogue::find(const std::string& name, Backend backend,
                            const FunctionForm& form) const {
  return is_users_function(name) ? function_strategy(*function_of(name), interpreter_, form)
                                 : find(name, backend);
}

const PythonFunction* Catalogue::function_of(const std::string& name) const {
  const auto found = std::ranges::find(functions_, name, &PythonFunction::name);
  return found == functions_.end() ? nullptr : &*found;
}

bool Catalogue::is_framework(const std::string& name) const {
  return function_of(name) != nullptr && function_of(name)->is_framework;
}

bool Catalogue::is_users_function(const std::string& name) const {
  return function_of(name) != nullptr && !is_framework(name);
}

std::string Catalogue::flags_for(const std::string& name, Backend backend) const {
  if (const KernelFile* file = file_of(name, backend)) return file->flags;
  return is_users_function(name) ? function_of(name)->flags : " --strategy " + shell_quoted(name);
}

const KernelFile* Catalogue::file_of(const std::string& name, Backend backend) const {
  const auto found = std::ranges::find_if(
      kernels_, [&](const KernelFile& file) { return file.name == name && file.runs_on(backend); });
  return found == kernels_.end() ? nullptr : &*found;
}

}  // namespace rb
