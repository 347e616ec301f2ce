#include "user_code/conventions.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "core/names.h"
#include "core/text.h"
#include "jit/source_text.h"
#include "user_code/argument_lists.h"

namespace rb {
namespace {

constexpr std::size_t kMostReadings = 24;  // of one signature
constexpr std::uint64_t kMostItems = 256;
constexpr std::uint64_t kMostGroups = 1024;
// At one element an item, this takes more work-groups than that, and so shows races.
constexpr std::uint64_t kManyElements = 1 << 19;
constexpr std::uint64_t kLargestProof = 4 * kManyElements;

// The code without the bodies of the file's other kernels; all of it, if a macro defines the entry.
std::string code_for(const std::string& entry, const std::string& text) {
  std::string code;
  bool is_other = false;
  bool has_entry = false;
  int depth = 0;
  for (const std::string& token : tokens_of(code_of(text))) {
    if (token == "kernel" || token == "__kernel" || token == "__global__") is_other = true;
    has_entry = has_entry || (is_other && depth == 0 && token == entry);
    if (depth == 0 && (token == entry || token == ";" || token == "#")) is_other = false;
    if (is_other) depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    if (depth == 0) code += token + ' ';
    if (depth == 0 && token == "}") is_other = false;
  }
  return has_entry ? code : code_of(text);
}

Params with(Params params, const char* name, std::uint64_t value) {
  params[name] = std::to_string(value);
  return params;
}

// A kernel that is called find_max is tried as max and argmax first.
bool is_named_for(const std::string& entry, Op op) {
  const std::string_view name = info(op).name;
  return lower(entry).find(name.substr(std::max(name.size(), 3UL) - 3)) != std::string::npos;
}

}  // namespace

Conventions::Conventions(const ConventionSearch& search, KernelFacts facts)
    : search_(search),
      facts_(std::move(facts)),
      code_(code_for(bare_name(facts_.signature.entry), search.file.text)),
      types_{Type::f32, Type::f64, Type::i32,  Type::u32, Type::i64,
             Type::u64, Type::f16, Type::bf16, Type::c64, Type::c128} {
  const GivenFlags& given = search.given;
  if (given.type) types_ = {*given.type};
  const Op op =
      given.op.value_or(given.arguments.empty() ? Op::sum : Arguments(given.arguments).usual_op());
  const std::string arguments =
      given.arguments.empty() ? Arguments::default_for(op, search.file.takes_matrix())
                              : with_dynamic_shared(given.arguments, search.file.language, code_);
  for (const Type type : types_) {
    const Convention usual{op, type, arguments, given.finish.value_or(Finish::host), {}};
    if (fits(usual)) all_.push_back(usual);
  }
  defaults_ = std::ssize(all_);
  for (Convention convention : by_signature()) {
    for (const Params& launch : plain_launches(convention)) {
      for (const Finish finish : finishes()) {
        convention.launch = launch;
        convention.finish = finish;
        if (fits(convention) && std::ranges::count(all_, convention) == 0)
          all_.push_back(convention);
      }
    }
  }
}

std::string Conventions::why_none() const {
  const GivenFlags& given = search_.given;
  if (!given.arguments.empty() || given.type || given.finish) return "";
  if (!search_.file.takes_matrix() && names_both_extents(facts_.signature))
    return "it takes a matrix: add --axis 1 if it reduces rows, or --axis 0 for columns";
  return fmt::format(
      "the arguments of {} cannot be worked out{}. That takes a global pointer to each input, of a "
      "type in `reducebench list`; another of the same type for the output, or of float for 16 "
      "bits; and besides only counts and local memory. List any others with --args",
      facts_.signature.text(), given.op ? fmt::format(" for {}", info(*given.op).name) : "");
}

bool Conventions::is_for_one_work_group() const {
  return !facts_.launch.contains("GROUPS") && !all_.empty() &&
         Arguments(all_.front().arguments).has_count(Form::whole) &&
         !has_word_starting(
             code_, {"get_group_id", "get_global", "blockIdx", "atom", "cooperative_groups"});
}

bool Conventions::fits(const Convention& convention) const {
  const KernelFile& file = search_.file;
  const Arguments arguments(convention.arguments);
  try {
    arguments.require_suits(convention.op,
                            file.takes_matrix() || convention.finish == Finish::direct);
    arguments.require_match(facts_.signature, {convention.op, convention.type}, file.language);
  } catch (const UsageError&) {
    return false;
  }
  return is_defined(convention.op, convention.type) &&
         arguments.has_extent() == file.takes_matrix();
}

// The operators, types and lists of arguments.
std::vector<Convention> Conventions::by_signature() const {
  const GivenFlags& given = search_.given;
  const KernelFile& file = search_.file;
  std::vector<Op> ops = {Op::sum, Op::dot, Op::max, Op::min, Op::argmax, Op::argmin};
  if (given.op) ops = {*given.op};
  std::multimap<int, Convention> by_oddness;
  for (const Op op : ops) {
    std::vector<ArgumentList> lists = {{given.arguments}};
    if (given.arguments.empty()) lists = argument_lists(facts_.signature, op, file.takes_matrix());
    for (const auto& [words, oddness] : lists) {
      const std::string arguments = with_dynamic_shared(words, file.language, code_);
      for (const Type type : types_) {
        const Convention convention{op, type, arguments, Finish::direct, {}};
        if (fits(convention))
          by_oddness.emplace(oddness - (is_named_for(facts_.signature.entry, op) ? 1 : 0),
                             convention);
      }
    }
  }
  std::vector<Convention> likeliest;
  for (const auto& ranked : by_oddness) {
    if (likeliest.size() < kMostReadings) likeliest.push_back(ranked.second);
  }
  return likeliest;
}

std::vector<Finish> Conventions::finishes() const {
  if (search_.given.finish) return {*search_.given.finish};
  if (search_.file.takes_matrix()) return {Finish::host, Finish::direct};
  const auto sets_first_cell = [&](const KernelParameter& parameter) {
    return parameter.kind == KernelParameter::Kind::global_pointer &&
           code_.find(fmt::format(" {} [ 0 ] =", parameter.name)) != std::string::npos;
  };
  if (std::ranges::any_of(facts_.signature.parameters, sets_first_cell) ||
      has_word_starting(code_, {"atom"}) ||
      !has_word_starting(code_, {"get_group_id", "get_local_id", "blockIdx"}))
    return {Finish::direct, Finish::host, Finish::items};
  return {Finish::host, Finish::direct, Finish::items};
}

// A kernel that declares an array in local memory most often has one or two cells for each item.
std::vector<Params> Conventions::plain_launches(const Convention& convention) const {
  const Arguments arguments(convention.arguments);
  const std::uint64_t lanes = facts_.signature.lanes();
  Params usual;
  if (!search_.file.takes_matrix() && !facts_.fixed.contains("ITEMS") && lanes > 1)
    usual = with({}, "ITEMS", lanes);
  const std::uint64_t cell = info(info(convention.type).arithmetic).bytes +
                             (arguments.has(Argument::Role::out_index) ? 4 : 0);
  const std::uint64_t cells = std::bit_floor(facts_.local_bytes / cell);
  // A short array may have a cell for each warp, and a work-group of one warp would hide races.
  const std::uint64_t fewest = has_word_starting(code_, {"__shfl", "warp", "sub_group"}) ? 128 : 8;
  const std::uint64_t size = value_of("GROUP_SIZE", {});
  std::vector<Params> launches = {usual};
  if (facts_.fixed.contains("GROUP_SIZE") || cells < fewest) return launches;
  const auto add = [&](std::uint64_t other, bool first) {
    if (other == size || other > search_.device.limits.max_group_size) return;
    launches.insert(first ? launches.begin() : launches.end(), with(usual, "GROUP_SIZE", other));
  };
  add(cells, cells < size);
  if (cells >= 128) add(cells / 2, false);
  return launches;
}

std::uint64_t Conventions::value_of(const char* name, const Params& launch) const {
  const Params all = joined(launch, facts_.launch);
  return all.contains(name) ? parse_number<std::uint64_t>(all.at(name)).value_or(0) : 0;
}

Proof Conventions::first_trial(const Convention& convention) const {
  // Not square, so that rows and cols cannot be mistaken for one another.
  if (search_.file.form == Form::rows) return {Geometry::along({512, 256}, 1)};
  if (search_.file.form == Form::columns) return {Geometry::along({256, 512}, 0)};
  return scaling(convention.launch).proofs.front();
}

// A launch whose work-groups grow in number with the input, unless the user has fixed them.
Launch Conventions::scaling(Params launch) const {
  const std::uint64_t span = value_of("GROUP_SIZE", launch) * value_of("ITEMS", launch);
  const auto groups = [&](std::uint64_t count) {
    return Proof{std::min(count * span, kLargestProof)};
  };
  if (const std::uint64_t fixed = value_of("GROUPS", launch)) return {launch, {groups(fixed)}};
  return {std::move(launch),
          {groups(2), groups(std::max(kManyElements / std::max(span, 1UL), 4UL))}};
}

std::vector<Launch> Conventions::launches(const Convention& convention) const {
  const Params& plain = convention.launch;
  std::vector<Launch> found;
  const bool is_default = std::ranges::find(all_, convention) - all_.begin() < defaults_;
  if (search_.file.takes_matrix()) {
    const std::vector<Proof> proofs = {first_trial(convention)};
    if (is_default || facts_.fixed.contains(kPerOutput)) found.push_back({plain, proofs});
    if (facts_.fixed.contains(kPerOutput)) return found;
    for (const char* share : {"item", "32", "group"})
      found.push_back({joined({{kPerOutput, share}}, plain), proofs});
    return found;
  }
  if (facts_.fixed.contains("ITEMS") || facts_.fixed.contains("GROUPS")) return {scaling(plain)};
  if (mentions(convention.arguments, "ITEMS")) return {scaling(with(plain, "ITEMS", 16))};
  if (is_default) found.push_back(scaling(plain));

  const std::uint64_t size = value_of("GROUP_SIZE", plain);
  const Arguments arguments(convention.arguments);
  const bool has_count = arguments.has_count(Form::whole);
  // A kernel that loops over the input is right with any number of work-groups.
  const auto filling = std::max(std::bit_ceil(4 * search_.device.limits.compute_units), 16UL);
  if (has_count) {
    found.push_back({with(plain, "GROUPS", filling),
                     {{4 * kMostItems * size, with({}, "GROUPS", 2)},
                      {kManyElements, with({}, "GROUPS", 2 * kMostGroups)},
                      {4 * size}}});
  }
  // The most that it is right with, since with fewer a kernel that tests its bounds only idles.
  // With a partial for each element, one that works in place could be right by doing nothing.
  const bool folds_input = arguments.answers_in_place() && convention.finish == Finish::items;
  const std::uint64_t fewest = folds_input ? 2 * facts_.signature.lanes() : 1;
  for (std::uint64_t items = kMostItems; items >= fewest; items /= 2)
    found.push_back(scaling(with(plain, "ITEMS", items)));
  // One that has a number of work-groups written into it.
  for (std::uint64_t groups = 2; has_count && groups <= kMostGroups; groups *= 2)
    found.push_back({with(plain, "GROUPS", groups), {{2 * groups * size}, {kLargestProof}}});
  return found;
}

}  // namespace rb
