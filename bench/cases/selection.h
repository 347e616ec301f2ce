#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "cases/case.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {

using Words = std::vector<std::string>;

// The selection flags as the user typed them. Each word may be a comma-separated list.
struct Selection {
  Words devices;
  Words strategies;
  Words ops;
  Words types;
  Words sizes;
  Words shapes;
  Words segments;
  Words generators;
  Words params;
  Words files;
  Words columns;
  Workload common;  // the axes that take one value for the whole run
  bool budget_given = false;
  std::string filter;  // a regular expression on case names; with a leading '-', those that differ
};

template <class Table>
Words names_in(const Table& table) {
  Words names;
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

// Parsed here and not by CLI11, which follows the locale, wraps negatives and takes 010 as octal.
template <class Number>
Number number_from(const std::string& flag, const std::string& text, Number least, Number most) {
  const auto number = parse_number<Number>(text);
  if (number && *number >= least && *number <= most) return *number;
  throw UsageError(fmt::format("{} '{}': give a {}number from {} to {}", flag, text,
                               std::is_integral_v<Number> ? "whole " : "", least, most));
}

}  // namespace rb
