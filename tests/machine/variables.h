#pragma once

#include <unistd.h>

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

namespace rb {

// While it lives, these are the only environment variables.
class Variables {
 public:
  using Values = std::map<std::string, std::string>;

  explicit Variables(const Values& values) : saved_(environ) {
    for (const auto& [name, value] : values) texts_.emplace_back(name).append("=").append(value);
    for (std::string& text : texts_) pointers_.push_back(text.data());
    pointers_.push_back(nullptr);
    environ = pointers_.data();
  }
  Variables(const Variables&) = delete;
  Variables& operator=(const Variables&) = delete;
  ~Variables() { environ = saved_; }

 private:
  char** saved_;
  std::vector<std::string> texts_;
  std::vector<char*> pointers_;
};

}  // namespace rb
