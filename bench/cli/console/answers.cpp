#include "cli/console/tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace rb {
namespace {

// A column's name, or else as NumPy would index the outputs: "7", "2,1".
std::string place_of(std::uint64_t index, const Record& record) {
  const auto& shown = record.outcome.shown_outputs;
  const auto output = std::ranges::find(shown, index, &ShownOutput::index);
  if (output != shown.end() && !output->name.empty()) return output->name;
  Shape place = record.workload.output_shape();
  for (std::size_t k = place.size(); k-- > 0;) {
    const std::uint64_t extent = std::exchange(place[k], index % place[k]);
    index /= extent;
  }
  return place.empty() ? "0" : fmt::format("{}", fmt::join(place, ","));
}

void print_one_answer(Records group, const std::string& expected) {
  std::vector<TableRow> rows = {{{"strategy"}, {"answer"}, {"ULP off"}, {"status"}},
                                {{"(true answer)", Style::bold}, {expected, Style::bold}}};
  for (const Record& record : group) {
    const Outcome& outcome = record.outcome;
    rows.push_back({{strategy_label(record)},
                    {outcome.value.value_or("")},
                    {format_ulps(outcome.ulp_error)},
                    status_cell(outcome)});
  }
  print_table(rows, "<>><");
}

// The true outputs, and beside them those of as many strategies as there is room for.
void print_outputs(Records group, const Record& showing) {
  const auto& shown = showing.outcome.shown_outputs;
  std::vector<TableRow> rows = {{{"output"}, {"true answer"}}};
  for (const ShownOutput& output : shown) {
    rows.push_back({{place_of(output.index, showing)}, {output.expected, Style::bold}});
  }
  for (const Record& record : group) {
    const auto& own = record.outcome.shown_outputs;
    if (own.size() != shown.size()) continue;
    std::vector<TableRow> wider = rows;
    wider[0].push_back({strategy_label(record)});
    for (std::size_t k = 0; k < own.size(); ++k) wider[k + 1].push_back({own[k].value});
    if (table_width(wider) <= kConsoleWidth) rows = std::move(wider);
  }
  const auto gap = std::ranges::adjacent_find(
      shown, [](const ShownOutput& a, const ShownOutput& b) { return a.index + 1 != b.index; });
  if (gap != shown.end()) rows.insert(rows.begin() + (gap - shown.begin()) + 2, {{"..."}});
  print_table(rows, "<" + std::string(rows[0].size() - 1, '>'));
  print_line("");
}

void print_worst_outputs(Records group) {
  std::vector<TableRow> rows = {
      {{"strategy"}, {"worst output"}, {"ULP off"}, {"batch-invariant"}, {"status"}}};
  for (const Record& record : group) {
    if (is_out_of_place(record)) continue;
    const Outcome& outcome = record.outcome;
    const bool is_off =
        outcome.output_index && (outcome.ulp_error > 0 || outcome.value != outcome.expected);
    rows.push_back({{strategy_label(record)},
                    {is_off ? place_of(outcome.output_index.value_or(0), record) : ""},
                    {format_ulps(outcome.ulp_error)},
                    {format_invariance(outcome)},
                    status_cell(outcome)});
  }
  print_table(rows, "<>>><");
}

}  // namespace

void print_answers(Records records) {
  for (const Records group : groups_of(records)) {
    const auto answered = std::ranges::find_if(group, [](const Record& record) {
      return record.outcome.expected.has_value() || record.outcome.stands();
    });
    if (answered == group.end()) continue;
    const Workload& workload = answered->workload;
    const std::string heading =
        fmt::format("{}, n = {}, on {}", input_label(workload), workload.n, workload.device);
    if (workload.is_whole()) {
      print_heading(heading);
      print_one_answer(group, answered->outcome.expected.value_or(""));
      continue;
    }
    const Shape shape = workload.output_shape();
    print_heading(fmt::format("{}: {} output{}", heading, shape.empty() ? "1" : shape_text(shape),
                              workload.problem().outputs() == 1 ? "" : "s"));
    const auto showing = std::ranges::find_if(
        group, [](const Record& record) { return !record.outcome.shown_outputs.empty(); });
    if (showing != group.end()) print_outputs(group, *showing);
    print_worst_outputs(group);
  }
}

}  // namespace rb
