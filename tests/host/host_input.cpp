#include "host_input.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

#include "backends/host/isa.h"
#include "oracle/pattern.h"
#include "peers/peers.h"

namespace rb::test {
namespace {

std::vector<std::byte> bytes_of(const SourcePtr& source) {
  if (!source) return {};
  std::vector<std::byte> bytes(source->size() * info(source->type()).bytes);
  if (!bytes.empty()) source->read(0, bytes);
  return bytes;
}

}  // namespace

Device& host_device() {
  static const auto device = open_host();
  return *device;
}

const Strategy& strategy(std::string_view name) {
  static const std::array lists = {host_strategies(), peers()};
  for (const auto& list : lists) {
    for (const auto& candidate : list) {
      if (candidate->info().name == name) return *candidate;
    }
  }
  throw std::invalid_argument(fmt::format("no strategy is named {}", name));
}

std::vector<Params> shapes(const std::vector<int>& thread_counts) {
  std::vector<Params> all;
  for (const auto isa : host::available_isas()) {
    for (const int threads : thread_counts) {
      all.push_back({{"ISA", name_of(isa)}, {"THREADS", std::to_string(threads)}});
    }
  }
  return all;
}

std::string describe(const Problem& problem, const Params& params) {
  return fmt::format("{} {} n={} stride={} offset={} {}", info(problem.op).name,
                     info(problem.type).name, problem.n(), problem.stride(), problem.offset(),
                     params);
}

Expected truth(const Problem& problem, const Sources& sources) {
  const auto oracle = make_oracle(problem.op, problem.type);
  oracle->add(bytes_of(sources.x), bytes_of(sources.y));
  return oracle->finish();
}

HostInput::HostInput(const Problem& problem, const Sources& sources) : problem_(problem) {
  const std::uint64_t width = info(problem.type).bytes;
  const std::uint64_t y_at = ceil_div(problem.extent() * width, kArrayAlignment) * kArrayAlignment;
  const std::uint64_t y = sources.y ? y_at / width : 0;
  std::vector<std::byte> image((y + problem.extent()) * width);
  fill_with_poison(problem.op, problem.type, image);
  const auto place = [&](const std::vector<std::byte>& elements, std::uint64_t start) {
    for (std::uint64_t i = 0; i < elements.size() / width; ++i) {
      std::memcpy(&image[(start + problem.offset() + i * problem.stride()) * width],
                  &elements[i * width], width);
    }
  };
  place(bytes_of(sources.x), 0);
  place(bytes_of(sources.y), y);
  buffer_ = host_device().allocate(image.size());
  host_device().write(buffer_, image.data());
  y_ = part_of(buffer_, y * width, problem.extent() * width);
}

const std::byte* HostInput::first(bool of_y) const {
  return address_of(of_y ? y_ : ArrayView(buffer_)) + problem_.offset() * info(problem_.type).bytes;
}

void HostInput::replace(std::uint64_t first, const Source& elements) {
  const std::uint64_t width = info(problem_.type).bytes;
  for (std::uint64_t k = 0; k < elements.size(); ++k) {
    const std::uint64_t at = (problem_.offset() + (first + k) * problem_.stride()) * width;
    elements.read(k, {address_of(buffer_) + at, width});
  }
}

Value HostInput::run(const Strategy& strategy, const Params& params) {
  if (const auto skip = strategy.refusal(problem_, host_device().info(), params)) {
    throw std::invalid_argument(skip->reason);
  }
  const auto reducer = std::get<0>(strategy.prepare(problem_, host_device(), params));
  const Buffer workspace = host_device().allocate(reducer->workspace_bytes);
  const auto call = [&] {
    std::array out = {kPoisonBits};
    host_device().fill(workspace, kPoison);
    reducer->enqueue(host_device(), {buffer_, y_, out, workspace});
    return Value::at(problem_.result_type(), address_of(out));
  };
  const Value answer = call();
  if (!strategy.info().peer) {
    EXPECT_EQ(call().bits, answer.bits) << describe(problem_, params);
  }
  return answer;
}

void expect_answer(std::string_view strategy_name, const Problem& problem, const Sources& sources,
                   const std::string& text) {
  HostInput input(problem, sources);
  for (const Params& params : shapes({1, 3})) {
    EXPECT_EQ(input.run(strategy(strategy_name), params).text(), text) << describe(problem, params);
  }
}

}  // namespace rb::test
