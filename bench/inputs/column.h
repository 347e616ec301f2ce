#pragma once

#include <string>

#include "inputs/sample.h"

namespace rb {

// The column that `wanted` names or numbers or, if it is empty, the only one of numbers. A name
// may show that the data starts further down, and then moves the sample's start.
std::size_t choose_column(const File& file, Sample& sample, const std::string& wanted);

}  // namespace rb
