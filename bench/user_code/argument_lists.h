#pragma once

#include <string>
#include <vector>

#include "user_code/signature.h"

namespace rb {

struct ArgumentList {
  std::string words;  // as for --args
  int oddness = 0;    // how much in the parameters' names and roles speaks against it
};

// Whether its parameters are named as the rows and the columns of a matrix are.
bool names_both_extents(const Signature& signature);

// The lists that a kernel of this signature may want, as far as kinds and names can tell. Their
// types are not checked.
std::vector<ArgumentList> argument_lists(const Signature& signature, Op op, bool takes_matrix);

}  // namespace rb
