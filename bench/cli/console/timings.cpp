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

bool same_but_for_size(Workload a, const Workload& b) {
  a.n = b.n;
  return a == b;
}

class TimingPrinter {
 public:
  explicit TimingPrinter(bool device_clock) : device_clock_(device_clock) {}

  void print(const std::vector<Records>& sizes) const {
    if (sizes.size() <= kMostSizesInFull) {
      for (const Records size : sizes) print_in_full(size);
      return;
    }
    const std::size_t tables = ceil_div(sizes.size(), kSizesPerTable);
    const std::size_t width = ceil_div(sizes.size(), tables);
    for (std::size_t first = 0; first < sizes.size(); first += width) {
      print_matrix(std::span(sizes).subspan(first, std::min(width, sizes.size() - first)));
    }
    print_winners(sizes);
  }

 private:
  [[nodiscard]] std::optional<double> seconds(const Record& record) const {
    return record.outcome.seconds_on(device_clock_);
  }

  // An inaccurate case wins nothing, but it is still the library that a reader would have called.
  [[nodiscard]] const Record* fastest(Records size, bool libraries) const {
    const Record* best = nullptr;
    for (const Record& record : size) {
      const bool eligible = libraries ? record.spec.peer : record.outcome.status == Status::ok;
      if (eligible && seconds(record) && (best == nullptr || seconds(record) < seconds(*best))) {
        best = &record;
      }
    }
    return best;
  }

  [[nodiscard]] std::string speed(const Record& record) const {
    if (!(seconds(record) > 0)) return "";
    const double rate =
        static_cast<double>(record.workload.problem().bytes()) / *seconds(record) / 1e9;
    return fmt::format("{:.{}f}", rate, rate < 0.995 ? 2 : rate < 99.95 ? 1 : 0);
  }

  static std::string time(std::optional<double> seconds) {
    return seconds ? format_seconds(*seconds) : "";
  }

  static std::string share(const Outcome& outcome) {
    return outcome.ceiling_fraction ? fmt::format("{:.0f}%", 100 * *outcome.ceiling_fraction) : "";
  }

  void print_in_full(Records size) const {
    const Record* winner = fastest(size, false);
    std::vector<TableRow> rows = {{{"n = " + format_count(size[0].workload.n)},
                                   {"wall"},
                                   {"device"},
                                   {"GB/s"},
                                   {"ceiling"},
                                   {"ULP off"},
                                   {"status"}}};
    for (const Record& record : size) {
      const Outcome& outcome = record.outcome;
      rows.push_back({{strategy_label(record), &record == winner ? Style::good : Style::plain},
                      {time(outcome.seconds)},
                      {time(outcome.device_seconds)},
                      {speed(record)},
                      {share(outcome)},
                      {format_ulps(outcome.ulp_error)},
                      &record == winner ? Cell{"ok, fastest", Style::good} : status_cell(outcome)});
    }
    print_line("");
    print_table(rows, "<>>>>><");
  }

  [[nodiscard]] Cell matrix_cell(const Record& record, const Record* winner) const {
    const Cell status = status_cell(record.outcome);
    if (record.outcome.status == Status::skipped) return {"- ", status.style};
    if (!record.outcome.stands()) return {upper(status.text) + " ", status.style};
    if (&record == winner) return {speed(record) + "*", Style::good};
    return {speed(record) + (record.outcome.status == Status::ok ? " " : "~"), status.style};
  }

  void print_matrix(std::span<const Records> sizes) const {
    std::vector<TableRow> rows = {{{"GB/s"}}};
    std::map<std::string, std::size_t> row_of;
    std::map<std::size_t, std::optional<double>> worst_ulps;
    for (std::size_t column = 1; column <= sizes.size(); ++column) {
      const Records size = sizes[column - 1];
      const Record* winner = fastest(size, false);
      rows[0].push_back({format_count(size[0].workload.n) + " "});
      for (const Record& record : size) {
        const auto [entry, is_new] = row_of.emplace(strategy_label(record), rows.size());
        if (is_new) rows.emplace_back(sizes.size() + 2)[0] = {entry->first};
        rows[entry->second][column] = matrix_cell(record, winner);
        worst_ulps[entry->second] = std::max(worst_ulps[entry->second], record.outcome.ulp_error);
      }
    }
    rows[0].push_back({"max ULP"});
    for (const auto& [row, ulps] : worst_ulps) rows[row].back() = {format_ulps(ulps)};
    print_line("");
    print_table(rows, "<" + std::string(sizes.size() + 1, '>'));
  }

  void print_winners(const std::vector<Records>& sizes) const {
    std::vector<TableRow> rows = {
        {{"fastest"}, {"n"}, {"time"}, {"ceiling"}, {"ULP off"}, {"against the best library"}}};
    for (const Records size : sizes) {
      const Record* winner = fastest(size, false);
      const Record* library = fastest(size, true);
      TableRow& row = rows.emplace_back(TableRow{{"(none)"}, {format_count(size[0].workload.n)}});
      if (winner == nullptr) continue;
      row[0] = {strategy_label(*winner), Style::good};
      row.insert(row.end(), {{time(seconds(*winner))},
                             {share(winner->outcome)},
                             {format_ulps(winner->outcome.ulp_error)}});
      if (library != nullptr && library != winner) {
        row.push_back({fmt::format("{:.2f}x {}", *seconds(*library) / *seconds(*winner),
                                   library->spec.strategy)});
      }
    }
    print_line("");
    print_table(rows, "<>>>><");
  }

  bool device_clock_;
};

}  // namespace

void print_timings(Records records, const std::vector<DeviceInfo>& devices, bool device_clock) {
  bool needs_key = false;
  for (const Records series : runs_of(records, same_but_for_size)) {
    const auto skipped = [](const Record& one) { return one.outcome.status == Status::skipped; };
    if (std::ranges::all_of(series, skipped)) continue;
    const Workload& workload = series[0].workload;
    const bool by_device = device_clock && std::ranges::any_of(series, [](const Record& record) {
                             return record.outcome.device_seconds.has_value();
                           });
    print_line("");
    print_wrapped("",
                  fmt::format("{} ({}): {}{}, {} time", workload.device,
                              device_by_id(devices, workload.device).name, input_label(workload),
                              workload.cold ? ", cache cold" : "", by_device ? "device" : "wall"),
                  Style::bold);
    const auto sizes = runs_of(series, std::equal_to<>());
    TimingPrinter(by_device).print(sizes);
    needs_key = needs_key || sizes.size() > kMostSizesInFull;
  }
  if (!needs_key) return;
  print_line("");
  print_line(
      "* fastest accurate   ~ inaccurate   - skipped   ULP: units in the result's last place",
      Style::faint);
}

}  // namespace rb
