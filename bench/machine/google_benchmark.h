#pragma once

#include <string>

namespace rb {

void initialise_google_benchmark();

// Google Benchmark's description of this machine, as a JSON document with no benchmarks.
std::string benchmark_context();

}  // namespace rb
