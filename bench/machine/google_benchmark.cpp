#include "machine/google_benchmark.h"

#include <benchmark/benchmark.h>

#include <array>
#include <sstream>
#include <vector>

namespace rb {

// Its flags also come from the environment, so each that matters is given here.
void initialise_google_benchmark() {
  static std::array<std::string, 9> words;
  words = {"reducebench",
           "--benchmark_enable_random_interleaving=true",
           "--benchmark_filter=.",
           "--benchmark_list_tests=false",
           "--benchmark_min_warmup_time=0",
           "--benchmark_dry_run=false",
           "--benchmark_out=",
           "--benchmark_report_aggregates_only=false",
           "--benchmark_display_aggregates_only=false"};
  std::vector<char*> argv;
  argv.reserve(words.size());
  for (auto& word : words) argv.push_back(word.data());
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
}

std::string benchmark_context() {
  initialise_google_benchmark();
  std::ostringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  reporter.ReportContext({});
  reporter.Finalize();
  return text.str();
}

}  // namespace rb
