#include "cli/console/tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace rb {

void print_answers(Records records) {
  for (const Records group : groups_of(records)) {
    const auto answered = std::ranges::find_if(
        group, [](const Record& record) { return record.outcome.expected.has_value(); });
    if (answered == group.end()) continue;
    const Workload& workload = answered->workload;
    print_heading(
        fmt::format("{}, n = {}, on {}", input_label(workload), workload.n, workload.device));

    std::vector<TableRow> rows = {
        {{"strategy"}, {"answer"}, {"ULP off"}, {"status"}},
        {{"(true answer)", Style::bold}, {*answered->outcome.expected, Style::bold}}};
    for (const Record& record : group) {
      const Outcome& outcome = record.outcome;
      rows.push_back({{strategy_label(record)},
                      {outcome.value.value_or("")},
                      {format_ulps(outcome.ulp_error)},
                      status_cell(outcome)});
    }
    print_table(rows, "<>><");
  }
}

}  // namespace rb
