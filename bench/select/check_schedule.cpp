#include "select/check_schedule.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <set>

#include "conformance/device_checks.h"
#include "core/names.h"
#include "core/text.h"
#include "inputs/rows.h"
#include "select/schedule.h"

namespace rb {
namespace {

struct Sampled {
  std::string_view strategy;
  Op op;
  Type type;
  Form form = Form::whole;
};

// Compiling is most of a check's time. Every strategy sums f32 in each form that it takes; these
// add each other operator and type at least once, and each kind of atomic.
constexpr auto kSample = std::to_array<Sampled>({
    {"atomic", Op::dot, Type::i32},
    {"atomic", Op::max, Type::f32},
    {"atomic", Op::bit_xor, Type::u64},
    {"host_partials", Op::bit_and, Type::u32},
    {"tree", Op::iamax_last, Type::c64},
    {"two_pass", Op::asum, Type::c128},
    {"two_pass", Op::argmin, Type::bf16},
    {"single_pass", Op::bit_or, Type::i64},
    {"local_atomic", Op::iamax, Type::f32},
    {"tuned", Op::dot, Type::f64},
    {"tuned", Op::nrm2, Type::f32},
    {"tuned", Op::min, Type::f16},
    {"tuned", Op::argmax, Type::f32},
    {"exact", Op::sumsq, Type::f64},
    {"tuned", Op::mean, Type::f32},
    {"host_partials", Op::nanstd, Type::f64},
    {"tuned", Op::var, Type::f32, Form::columns},
    {"item_per_output", Op::logsumexp, Type::f32, Form::rows},
    {"tuned", Op::argmax, Type::f32, Form::columns},
    {"exact", Op::std, Type::f32, Form::columns},
    {"item_per_output", Op::nanvar, Type::bf16, Form::columns},
    {"tuned", Op::nanmax, Type::f32, Form::segments},
    {"exact", Op::nanmean, Type::f16, Form::segments},
    {"item_per_output", Op::nanmin, Type::f64, Form::segments},
    {"two_pass", Op::nansum, Type::f32},
});

bool is_sampled(const StrategyCheck& check) {
  return (check.op == Op::sum && check.type == Type::f32) ||
         std::ranges::any_of(kSample, [&](const Sampled& sampled) {
           return sampled.strategy == check.strategy && sampled.op == check.op &&
                  sampled.type == check.type && sampled.form == check.form;
         });
}

// Most strategies take only whole arrays, and their other checks would only be skipped.
bool takes_form(const Strategy& strategy, const StrategyCheck& check, const DeviceInfo& device) {
  const Geometry geometry = check.form == Form::segments
                                ? Geometry::segments(4096, 256, Type::i32)
                                : Geometry::along({256, 256}, check.form == Form::rows ? 1 : 0);
  return check.form == Form::whole ||
         !strategy.refusal({check.op, check.type, geometry}, device, check.params);
}

std::vector<StrategyCheck> strategy_checks(const Selection& selection, const Catalogue& catalogue,
                                           const DeviceInfo& device, const FunctionForm& function) {
  const auto strategies = pick_strategies(selection.strategies, catalogue);
  const auto ops = pick_ops(selection.ops, {"all"}).items;
  const auto types = pick_types(selection.types, {"all"}).items;
  const auto combinations = param_combinations(selection.params);
  require_few_enough(combinations.size() * ops.size() * types.size());
  std::vector<StrategyCheck> checks;
  for (const auto& name : strategies.items) {
    const StrategyPtr strategy = catalogue.find(name, device.backend);
    if (!strategy || (strategy->info().peer && !strategies.named)) continue;
    for (const Op op : ops) {
      for (const Type type : types) {
        if (!is_defined(op, type)) continue;
        if (catalogue.is_users_function(name)) {
          checks.push_back({.strategy = name,
                            .op = op,
                            .type = type,
                            .form = function.form(),
                            .function = function});
          continue;
        }
        for (const Params& chosen : combinations) {
          const Workload workload{.device = device.id, .op = op, .type = type};
          const Params params =
              chosen.empty() ? chosen : make_case(workload, device, catalogue, name, chosen).chosen;
          for (const Form form : {Form::whole, Form::rows, Form::columns, Form::segments})
            checks.push_back(
                {.strategy = name, .op = op, .type = type, .params = params, .form = form});
        }
      }
    }
  }
  return checks;
}

}  // namespace

bool check_matches(const std::string& pattern, const std::string& name) {
  return fnmatch(lower(pattern).c_str(), lower(name).c_str(), FNM_LEADING_DIR) == 0;
}

std::vector<ScheduledCheck> schedule_checks(const CheckSelection& checks,
                                            const Selection& selection,
                                            const std::vector<DeviceInfo>& devices,
                                            const Catalogue& catalogue) {
  const Words patterns = items_of(checks.only);
  const bool narrowed = !selection.ops.empty() || !selection.types.empty();
  std::set<std::string> unmatched(patterns.begin(), patterns.end());
  std::set<std::string> seen;
  std::vector<ScheduledCheck> scheduled;
  const auto is_wanted = [&](const std::string& name, bool by_default) {
    const auto matches = [&](const std::string& pattern) { return check_matches(pattern, name); };
    return patterns.empty() ? by_default : std::ranges::any_of(patterns, matches);
  };
  const auto add = [&](const DeviceInfo& device, const std::string& name, Request request) {
    std::erase_if(unmatched, [&](const auto& pattern) { return check_matches(pattern, name); });
    if (seen.insert(device.id + name).second)
      scheduled.push_back({name, device.id, std::move(request)});
  };

  for (const DeviceInfo& device : devices) {
    if (device.backend != Backend::host) {
      Words names = names_in(device_checks());
      if (!checks.small) names.emplace_back(kEventTimerCheck);
      const bool by_default =
          !narrowed && selection.strategies.empty() && !checks.races && checks.inputs.empty();
      for (const auto& name : names) {
        if (is_wanted(name, by_default)) add(device, name, DeviceCheckRequest{device, name});
      }
    }
    for (StrategyCheck& check : strategy_checks(selection, catalogue, device, checks.function)) {
      using Effort = StrategyCheck::Effort;
      check.effort = checks.races   ? Effort::simulated
                     : checks.small ? Effort::small
                     : checks.full  ? Effort::full
                                    : Effort::large;
      check.inputs = checks.inputs;
      if (is_wanted(check.name(), checks.full || narrowed || is_sampled(check)) &&
          takes_form(*catalogue.find(check.strategy, device.backend), check, device)) {
        add(device, check.name(), StrategyCheckRequest{device, check});
      }
    }
  }
  if (!unmatched.empty()) {
    throw UsageError(fmt::format(
        "no check matches --only '{}': see `reducebench check --full --list`", *unmatched.begin()));
  }
  if (scheduled.empty())
    throw UsageError("no check is selected: widen --device, --strategy or --type");
  return scheduled;
}

Words read_known_failures(const std::string& path) {
  Words patterns;
  if (path.empty()) return patterns;
  const FilePtr file = File::open(path, "--known-failures");
  RowReader lines(*file, kBlanks);
  for (Row line; lines.next(line);) {
    if (line.is_comment) continue;
    const std::string& pattern = patterns.emplace_back(line.cell(0));
    // Such a pattern looks right, and would silently match nothing.
    if (std::ranges::any_of(pattern, [](unsigned char c) { return c < ' ' || c > '~'; })) {
      file->refuse_line(line.line, "it holds a character that no check's name has; retype it");
    }
  }
  return patterns;
}

}  // namespace rb
