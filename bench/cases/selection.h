#pragma once

#include <string>
#include <vector>

#include "cases/case.h"

namespace rb {

using Words = std::vector<std::string>;

// The selection flags as the user typed them. Each word may be a comma-separated list.
struct Selection {
  Words devices;
  Words strategies;
  Words ops;
  Words types;
  Words sizes;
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

inline constexpr std::uint64_t kMostElements = std::uint64_t{1} << 48;
}  // namespace rb
