#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cases/selection.h"
#include "catalogue/catalogue.h"
#include "core/device.h"
#include "core/strategy.h"

namespace rb {

// What a flag picked, and whether it named them or said "all".
template <class T>
struct Picked {
  std::vector<T> items;
  bool named = false;
};

// All of these throw UsageError, with the valid values.
Picked<std::string> pick_names(std::string_view flag, const Words& given, const Words& valid,
                               const Words& otherwise);
// The frameworks are not among `all`.
Picked<std::string> pick_strategies(const Words& given, const Catalogue& catalogue);
Picked<Op> pick_ops(const Words& given, const Words& otherwise);
Picked<Type> pick_types(const Words& given, const Words& otherwise);
Picked<Distribution> pick_generators(const Words& given);
std::vector<DeviceInfo> pick_devices(const Words& given, const std::vector<DeviceInfo>& present);

// "1000", "1e6" or "2^20". `flag` begins the message.
std::uint64_t parse_size(std::string_view flag, const std::string& text);
// In rising order.
std::vector<std::uint64_t> parse_sizes(const Words& given);

// The values in "NAME=V1,V2" words, by name.
std::map<std::string, Words> param_lists(const Words& given);
// Every combination of those values; one empty one if there are none.
std::vector<Params> param_combinations(const Words& given);

// How many arrays the input files give. Two columns of one file are two arrays.
std::size_t arrays_in(const Selection& selection);

// Throws UsageError if that many cases are more than a run may have.
void require_few_enough(std::size_t cases);

}  // namespace rb
