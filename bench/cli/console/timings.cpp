#include "cli/console/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.h"

namespace rb {
namespace {

constexpr std::size_t kSizesPerTable = 9;
// With more sizes than this, a row for each case would be too long to take in.
constexpr std::size_t kMostSizesInFull = 2;

void print_in_full(const Series& series, Records size) {
  const Record* winner = series.winner(size);
  std::vector<TableRow> rows = {{{"n = " + format_count(size[0].workload.n)},
                                 {"wall"},
                                 {"device"},
                                 {"GB/s"},
                                 {"ceiling"},
                                 {"ULP off"},
                                 {"batch-invariant"},
                                 {"status"}}};
  for (const Record& record : size) {
    if (is_out_of_place(record)) continue;
    const Outcome& outcome = record.outcome;
    Cell status = status_cell(outcome);
    if (&record == winner) status = {"ok, recommended", Style::good};
    if (is_implausible(record)) status = {status.text + ", too fast to be true", Style::warning};
    rows.push_back({{strategy_label(record), &record == winner ? Style::good : Style::plain},
                    {format_time(outcome.seconds)},
                    {format_time(outcome.device_seconds)},
                    {format_speed(record, series.seconds(record))},
                    {format_share(outcome)},
                    {format_ulps(outcome.ulp_error)},
                    {format_invariance(outcome)},
                    status});
  }
  print_line("");
  print_table(rows, "<>>>>>><");
}

Cell matrix_cell(const Series& series, const Record& record, const Record* winner) {
  const Cell status = status_cell(record.outcome);
  if (record.outcome.status == Status::skipped) return {"- ", status.style};
  if (!record.outcome.stands()) return {upper(status.text) + " ", status.style};
  const std::string speed = format_speed(record, series.seconds(record));
  if (&record == winner) return {speed + "*", Style::good};
  return {speed + (record.outcome.status == Status::ok ? " " : "~"), status.style};
}

void print_matrix(const Series& series, std::span<const Records> sizes) {
  std::vector<TableRow> rows = {{{"GB/s"}}};
  std::map<std::string, std::size_t> row_of;
  std::map<std::size_t, std::optional<double>> worst_ulps;
  for (std::size_t column = 1; column <= sizes.size(); ++column) {
    const Records size = sizes[column - 1];
    const Record* winner = series.winner(size);
    rows[0].push_back({format_count(size[0].workload.n) + " "});
    for (const Record& record : size) {
      if (is_out_of_place(record)) continue;
      const auto [entry, is_new] = row_of.emplace(strategy_label(record), rows.size());
      if (is_new) rows.emplace_back(sizes.size() + 2)[0] = {entry->first};
      rows[entry->second][column] = matrix_cell(series, record, winner);
      worst_ulps[entry->second] = std::max(worst_ulps[entry->second], record.outcome.ulp_error);
    }
  }
  rows[0].push_back({"max ULP"});
  for (const auto& [row, ulps] : worst_ulps) rows[row].back() = {format_ulps(ulps)};
  print_line("");
  print_table(rows, "<" + std::string(sizes.size() + 1, '>'));
}

void print_series(const Series& series) {
  const std::span sizes = series.sizes;
  if (sizes.size() <= kMostSizesInFull) {
    for (const Records size : sizes) print_in_full(series, size);
    return;
  }
  const std::size_t width = ceil_div(sizes.size(), ceil_div(sizes.size(), kSizesPerTable));
  for (std::size_t first = 0; first < sizes.size(); first += width) {
    print_matrix(series, sizes.subspan(first, std::min(width, sizes.size() - first)));
  }
  print_line("");
  print_winner_table(winner_rows(series, sizes), "");
}

}  // namespace

void print_timings(const std::vector<Series>& all, const std::vector<DeviceInfo>& devices) {
  bool needs_key = false;
  for (const Series& series : all) {
    const Workload& workload = series.workload();
    print_line("");
    print_wrapped("",
                  fmt::format("{} ({}): {}{}, {} time", workload.device,
                              device_by_id(devices, workload.device).name, input_label(workload),
                              workload.cold ? ", cache cold" : "",
                              series.rule.device_clock ? "device" : "wall"),
                  Style::bold);
    print_series(series);
    needs_key = needs_key || series.sizes.size() > kMostSizesInFull;
  }
  if (!needs_key) return;
  print_line("");
  print_line("* recommended   ~ inaccurate   - skipped   ULP: units in the result's last place",
             Style::faint);
}

}  // namespace rb
