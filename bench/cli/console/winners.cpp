#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cases/selection.h"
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
  const KernelFile* kernel = catalogue.file_of(spec.strategy, backend);
  if (!workload.can_be_exported()) {
    return kernel != nullptr ? kernel->path
                             : fmt::format("a Plan of <reducebench/plan.h> with .strategy = \"{}\"",
                                           spec.strategy);
  }
  return fmt::format("reducebench export --device {}{}{}{}{}", workload.device,
                     kernel != nullptr ? kernel->flags : " --strategy " + spec.strategy,
                     StrategyCheck{spec.strategy, workload.op, workload.type, spec.chosen}.flags(),
                     workload.ddof == 0 ? "" : fmt::format(" --ddof {}", workload.ddof),
                     workload.axis ? fmt::format(" --shape {} --axis {}",
                                                 format_shape(workload.shape), *workload.axis)
                                   : " --size " + format_count(workload.n));
}

// Empty for what the package lacks, such as OpenCL, complex numbers and chosen parameters.
std::string python_call(const Record& winner, Backend backend) {
  const auto& [workload, spec, outcome] = winner;
  const Operator& op = info(workload.op);
  const bool has_op =
      op.id != Op::sumsq && op.term != Term::magnitude && op.family != Family::bitwise;
  if (!has_op || is_complex(workload.type) || backend == Backend::opencl || !spec.chosen.empty() ||
      (spec.strategy != "tuned" && spec.strategy != "exact"))
    return "";
  Words arguments = {op.inputs() == 2 ? "x, y" : "x"};
  if (workload.axis) arguments.push_back(fmt::format("axis={}", *workload.axis));
  if (workload.segments.given()) arguments.emplace_back("offsets=offsets");
  if (workload.ddof != 0) arguments.push_back(fmt::format("ddof={}", workload.ddof));
  if (spec.strategy != (has_exact_form(op.id, workload.type) ? "exact" : "tuned"))
    arguments.push_back(fmt::format("strategy=\"{}\"", spec.strategy));
  return fmt::format("rb.{}({})", op.id == Op::nrm2 ? "norm" : op.name, fmt::join(arguments, ", "));
}

// The largest size that has a winner; empty if none has.
Records decisive_size(const Series& series) {
  const auto size = std::find_if(series.sizes.rbegin(), series.sizes.rend(),
                                 [&](Records one) { return series.winner(one) != nullptr; });
  return size == series.sizes.rend() ? Records() : *size;
}

struct Advice {
  std::string text;
  std::vector<const Record*> winners;  // one case of each strategy that it names
};

Advice advice_on(const Series& series) {
  const Records size = decisive_size(series);
  if (size.empty()) return {"nothing, because " + why_no_winner(series, series.sizes.back()), {}};
  const Record& winner = *series.winner(size);
  const std::string lead = lead_of(series, size, winner);
  return {fmt::format("{}, {} GB/s at n = {}{}", strategy_label(winner),
                      format_speed(winner, series.seconds(winner)), format_count(winner.workload.n),
                      lead.empty() ? "" : ", " + lead),
          {&winner}};
}

// "tuned for rows of 8, rows of 32; exact for 3 columns"
Advice advice_by_geometry(std::span<const Series> family) {
  Advice all;
  Words clauses;
  for (const Series& series : family) {
    const auto [text, winners] = advice_on(series);
    const std::string lead = (winners.empty() ? text + "," : strategy_label(*winners[0])) + " for ";
    const std::string geometry = geometry_label(series.workload());
    const auto same =
        std::ranges::find_if(clauses, [&](const auto& clause) { return clause.starts_with(lead); });
    if (same != clauses.end()) {
      *same += ", " + geometry;
      continue;
    }
    clauses.push_back(lead + geometry);
    all.winners.insert(all.winners.end(), winners.begin(), winners.end());
  }
  all.text = fmt::format("{}", fmt::join(clauses, "; "));
  return all;
}

bool differ_only_in_geometry(const Series& a, const Series& b) {
  return !a.workload().is_whole() && !b.workload().is_whole() &&
         a.workload().without_geometry() == b.workload().without_geometry();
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
                             {"vs best library"}});
  print_table(rows, "<><>>>><");
}

void print_summary(const std::vector<Series>& all, const std::vector<DeviceInfo>& devices) {
  for (const DeviceInfo& device : devices) {
    std::vector<TableRow> rows;
    const char* clock = "wall time";
    std::string last_label;
    for (const Series& series : all) {
      if (series.workload().device != device.id) continue;
      std::vector<Records> shown = series.sizes;
      if (shown.size() > 3) shown = {shown.front(), shown[shown.size() / 2], shown.back()};
      auto more = winner_rows(series, shown);
      // The geometries of one input are listed under it.
      const std::string label = input_label(series.workload().without_geometry());
      const std::string geometry = geometry_label(series.workload());
      if (std::exchange(last_label, label) != label && !geometry.empty()) rows.push_back({{label}});
      more[0][0] = {geometry.empty() ? label : "  " + geometry};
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
  const bool has_whole = std::ranges::any_of(all, &Workload::is_whole, &Series::workload);
  for (auto first = all.begin(), end = first; first != all.end(); first = end) {
    end = std::find_if_not(first + 1, all.end(), [&](const Series& next) {
      return differ_only_in_geometry(*first, next);
    });
    const bool is_alone = end - first == 1;
    const Workload workload = is_alone ? first->workload() : first->workload().without_geometry();
    const auto [text, winners] = is_alone ? advice_on(*first) : advice_by_geometry({first, end});
    const bool has_caveats = std::ranges::any_of(
        winners, [](const Record* winner) { return !winner->outcome.caveats.empty(); });
    print_wrapped("  ",
                  fmt::format("{} on {}: {}{}", input_label(workload), workload.device, text,
                              has_caveats ? "; see its caveats" : ""),
                  winners.empty() ? Style::warning : Style::good);
    // Beside whole arrays, as in the default run, a command for each would fill the screen.
    if (!is_alone && has_whole) continue;
    const Backend backend = device_by_id(devices, workload.device).backend;
    for (const Record* winner : winners) {
      const std::string& usage = catalogue.find(winner->spec.strategy, backend)->info().usage;
      if (usage.empty()) {
        print_line("    " + how_to_get(*winner, backend, catalogue));  // whole, to be pasted
      } else {
        print_wrapped("    ", usage);
      }
      if (const auto call = python_call(*winner, backend); !call.empty())
        print_line("    in Python: " + call);
    }
  }
}

}  // namespace rb
