#include "worker/messages.h"

#include <nlohmann/json.hpp>
#include <optional>

// Both ends are the same program, so a structure travels as the array of its members.
#include "cases/axes.h"

namespace rb {
namespace {

using nlohmann::json;

#define RB_MEMBERS(Type, ...)                                                           \
  [[maybe_unused]] auto members(Type& whole) { /* NOLINT(bugprone-macro-parentheses) */ \
    auto& [__VA_ARGS__] = whole;                                                        \
    return std::tie(__VA_ARGS__);                                                       \
  }

// A member that is added to a structure and not here fails to compile.
RB_MEMBERS(Limits, a, b, c, d, e, f)
RB_MEMBERS(DeviceInfo, a, b, c, d, e, f, g, h, i)
RB_MEMBERS(Finding, a, b, c)
RB_MEMBERS(Survey, a, b)
RB_MEMBERS(Skip, a, b)
RB_MEMBERS(Case, a, b, c, d, e, f, g, h)
RB_MEMBERS(CaseGroup, a, b)
RB_MEMBERS(Settings, a, b, c, d, e, f, g, h, i)
RB_MEMBERS(Calibration, a, b, c, d)
RB_MEMBERS(Repetition, a, b, c, d)
RB_MEMBERS(ShownOutput, a, b, c, d)
RB_MEMBERS(Outcome, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
RB_MEMBERS(GroupReport, a, b)
RB_MEMBERS(FunctionForm, a, b, c, d)
RB_MEMBERS(StrategyCheck, a, b, c, d, e, f, g, h)
RB_MEMBERS(CheckOutcome, a, b, c, d)
RB_MEMBERS(SurveyRequest, a, b)
RB_MEMBERS(CalibrationRequest, a)
RB_MEMBERS(GroupRequest, a, b, c, d)
RB_MEMBERS(DeviceCheckRequest, a, b)
RB_MEMBERS(StrategyCheckRequest, a, b)
RB_MEMBERS(KernelFile, a, b, c, d, e, f, g, h, i, j, k)
RB_MEMBERS(Convention, a, b, c, d, e)
RB_MEMBERS(GivenFlags, a, b, c, d, e)
RB_MEMBERS(ConventionSearch, a, b, c, d, e)
RB_MEMBERS(ConventionFound, a, b, c, d)
RB_MEMBERS(PythonFunction, a, b, c, d, e, f)
RB_MEMBERS(UserCode, a, b)
RB_MEMBERS(Failure, a, b, c)

template <class T, template <class...> class Template>
constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
constexpr bool kIs<Template<Arguments...>, Template> = true;

json pack(Workload& workload) {
  json packed = json::array({workload.data.files, workload.data.columns, workload.segments.file,
                             workload.segments.count, workload.segments.type});
  for (const Axis& axis : axes()) packed.push_back(axis.get(workload));
  return packed;
}

void unpack(const json& packed, Workload& workload) {
  packed.at(0).get_to(workload.data.files);
  packed.at(1).get_to(workload.data.columns);
  packed.at(2).get_to(workload.segments.file);
  packed.at(3).get_to(workload.segments.count);
  packed.at(4).get_to(workload.segments.type);
  std::size_t at = 5;
  for (const Axis& axis : axes()) axis.set(workload, packed.at(at++));
}

template <class T>
json pack(T& value) {
  if constexpr (requires { members(value); }) {
    return std::apply([](auto&... each) { return json::array({pack(each)...}); }, members(value));
  } else if constexpr (kIs<T, std::optional>) {
    return value ? pack(*value) : json();
  } else if constexpr (kIs<T, std::variant>) {
    return json::array({value.index(), std::visit([](auto& held) { return pack(held); }, value)});
  } else if constexpr (kIs<T, std::vector>) {
    json items = json::array();
    for (auto& item : value) items.push_back(pack(item));
    return items;
  } else {
    return value;
  }
}

template <class T>
void unpack(const json& packed, T& value) {
  if constexpr (requires { members(value); }) {
    std::size_t at = 0;
    std::apply([&](auto&... each) { (unpack(packed.at(at++), each), ...); }, members(value));
  } else if constexpr (kIs<T, std::optional>) {
    if (!packed.is_null()) unpack(packed, value.emplace());
  } else if constexpr (kIs<T, std::variant>) {
    visit_enum<std::variant_size_v<T>>(packed.at(0).get<std::size_t>(), [&](auto index) {
      unpack(packed.at(1), value.template emplace<index()>());
    });
  } else if constexpr (kIs<T, std::vector>) {
    for (const json& item : packed) unpack(item, value.emplace_back());
  } else {
    packed.get_to(value);
  }
}

}  // namespace

// CBOR, unlike JSON, carries NaN and file names that are not UTF-8.
template <class Message>
Bytes encode(Message message) {
  return json::to_cbor(pack(message));
}

template <class Message>
Message decode(const Bytes& bytes) {
  Message message;
  unpack(json::from_cbor(bytes), message);
  return message;
}

template Bytes encode(Request);
template Request decode(const Bytes&);
template Bytes encode(Reply);
template Reply decode(const Bytes&);
template Bytes encode(UserCode);
template UserCode decode(const Bytes&);

}  // namespace rb
