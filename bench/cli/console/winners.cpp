#include <fmt/format.h>

#include <cmath>

#include "cli/console/tables.h"
#include "core/text.h"

namespace rb {
namespace {

std::string why_no_winner(const Series& series, Records size) {
  if (is_disturbed(size)) return "the machine was busy";
  if (series.candidates(size).empty()) return "no case is both ok and credible";
  return fmt::format("no answer has {} correct digits", series.rule.digits.value_or(0));
}

// "1.25x cub", or nothing if there is no other library.
std::string lead_of(const Series& series, Records size, const Record& winner) {
  const Record* library = series.fastest_library(size);
  if (library == nullptr || library == &winner) return "";
  return fmt::format("{:.2f}x {}", *series.seconds(*library) / *series.seconds(winner),
                     library->spec.strategy);
}

std::string how_to_get(const Record& winner, Backend backend, const Catalogue& catalogue) {
  const auto& [workload, spec, outcome] = winner;
  const StrategyInfo& about = catalogue.find(spec.strategy, backend)->info();
  if (!about.usage.empty()) return about.usage;
  const KernelFile* kernel = catalogue.file_of(spec.strategy, backend);
  return fmt::format("reducebench export --device {}{}{} --size {}", workload.device,
                     kernel != nullptr ? kernel->flags : " --strategy " + spec.strategy,
                     StrategyCheck{spec.strategy, workload.op, workload.type, spec.chosen}.flags(),
                     format_count(workload.n));
}

}  // namespace

std::vector<TableRow> winner_rows(const Series& series, std::span<const Records> sizes) {
  std::vector<TableRow> rows;
  for (const Records size : sizes) {
    TableRow& row = rows.emplace_back(TableRow{{""}, {format_count(size[0].workload.n)}});
    const Record* winner = series.winner(size);
    if (winner == nullptr) {
      row.push_back({is_disturbed(size) ? "(none: busy)" : "(none)", Style::warning});
      continue;
    }
    const double digits = correct_digits(*winner);
    row.insert(row.end(), {{strategy_label(*winner), Style::good},
                           {format_time(series.seconds(*winner))},
                           {format_speed(*winner, series.seconds(*winner))},
                           {format_share(winner->outcome)},
                           {std::isinf(digits) ? "all" : fmt::format("{:.0f}", std::floor(digits))},
                           {lead_of(series, size, *winner)}});
  }
  return rows;
}

void print_winner_table(std::vector<TableRow> rows, const std::string& corner) {
  rows.insert(rows.begin(), {{corner},
                             {"n"},
                             {"winner"},
                             {"time"},
                             {"GB/s"},
                             {"ceiling"},
                             {"digits"},
                             {"against the best library"}});
  print_table(rows, "<><>>>><");
}

void print_summary(const std::vector<Series>& all, const std::vector<DeviceInfo>& devices) {
  for (const DeviceInfo& device : devices) {
    std::vector<TableRow> rows;
    const char* clock = "wall time";
    for (const Series& series : all) {
      if (series.workload().device != device.id) continue;
      std::vector<Records> shown = series.sizes;
      if (shown.size() > 3) shown = {shown.front(), shown[shown.size() / 2], shown.back()};
      auto more = winner_rows(series, shown);
      more[0][0] = {input_label(series.workload())};
      rows.insert(rows.end(), more.begin(), more.end());
      if (series.rule.device_clock) clock = "device time";
    }
    if (rows.empty()) continue;
    print_heading(fmt::format("{} ({})", device.id, device.name));
    print_winner_table(rows, clock);
  }
}

void print_recommendations(const std::vector<Series>& all, const std::vector<DeviceInfo>& devices,
                           const Catalogue& catalogue) {
  if (!all.empty()) print_heading("What to use");
  for (const Series& series : all) {
    const Workload& workload = series.workload();
    const std::string subject = fmt::format("{} on {}", input_label(workload), workload.device);
    const auto size = std::find_if(series.sizes.rbegin(), series.sizes.rend(),
                                   [&](Records one) { return series.winner(one) != nullptr; });
    if (size == series.sizes.rend()) {
      print_wrapped("  ",
                    fmt::format("{}: nothing, because {}", subject,
                                why_no_winner(series, series.sizes.back())),
                    Style::warning);
      continue;
    }
    const Record& winner = *series.winner(*size);
    const std::string lead = lead_of(series, *size, winner);
    print_wrapped("  ",
                  fmt::format("{}: {}, {} GB/s at n = {}{}{}", subject, strategy_label(winner),
                              format_speed(winner, series.seconds(winner)),
                              format_count(winner.workload.n), lead.empty() ? "" : ", " + lead,
                              winner.outcome.caveats.empty() ? "" : "; see its caveats"),
                  Style::good);
    print_line("    " +
               how_to_get(winner, device_by_id(devices, workload.device).backend, catalogue));
  }
}

}  // namespace rb
