#pragma once

#include <vector>

#include "cases/record.h"
#include "catalogue/catalogue.h"
#include "cli/console/cells.h"

namespace rb {

// For each device and input, every strategy's speed and error, and the winner at each size.
void print_timings(const std::vector<Series>& all, const std::vector<DeviceInfo>& devices);
// A row for each of `sizes`.
std::vector<TableRow> winner_rows(const Series& series, std::span<const Records> sizes);
void print_winner_table(std::vector<TableRow> rows, const std::string& corner);
// In place of those tables: the winners at the smallest size, a middling one and the largest.
void print_summary(const std::vector<Series>& all, const std::vector<DeviceInfo>& devices);
// For each device and input, the winner at the largest size that has one, and how to get it.
void print_recommendations(const std::vector<Series>& all, const std::vector<DeviceInfo>& devices,
                           const Catalogue& catalogue);
// Each strategy's answer beside the true one; of many outputs, the first and the last few.
void print_answers(Records records);
// What was read from each input file.
void print_inputs(Records records);
// The reasons behind every case that is not ok, the caveats, and a closing count. If `brief`, the
// cases that were skipped or inaccurate are only named.
void print_findings(Records records, bool brief = false);
// Empty unless other processes disturbed some of the timings.
std::optional<std::string> load_warning(Records records);
// What went wrong in the device's checks, and a closing count.
void print_checks(const std::vector<CheckRecord>& checks, const DeviceInfo& device);

}  // namespace rb
