#include "jit/plain/reducer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "jit/host_fold.h"

namespace rb {
namespace {

using Role = Argument::Role;

// Wide enough that a group which writes one cell an item stays within it.
constexpr std::uint64_t kGuardBytes = 32 << 10;

// An array that a kernel writes, between two guards of poison.
class GuardedOutput {
 public:
  GuardedOutput(KernelDevice& device, const char* name, std::uint64_t count, std::uint64_t width)
      : name_(name),
        count_(count),
        width_(width),
        outbox_(device.make_outbox(2 * kGuardBytes + count * width, false)) {}

  [[nodiscard]] Buffer& buffer() const { return outbox_->buffer(); }
  [[nodiscard]] std::uint64_t width() const { return width_; }

  void bind(Kernel& kernel, unsigned index) const {
    kernel.set_range(index, buffer(), kGuardBytes, std::max(count_, 1UL) * width_);
  }

  [[nodiscard]] std::span<const std::byte> fetch() const {
    return outbox_->fetch_part(kGuardBytes, count_ * width_);
  }

  [[nodiscard]] std::optional<std::string> trespass() const {
    const auto whole = outbox_->fetch();
    for (const std::uint64_t guard : {kGuardBytes + count_ * width_, 0UL}) {
      for (std::uint64_t at = guard; at < guard + kGuardBytes; at += width_) {
        if (std::memcmp(&whole[at], &kPoisonBits, width_) == 0) continue;
        const auto cell = static_cast<std::int64_t>(at - kGuardBytes) / static_cast<int>(width_);
        return fmt::format("it writes beyond the buffer: to {0}[{1}], where {0} has {2} cell{3}",
                           name_, cell, count_, count_ == 1 ? "" : "s");
      }
    }
    return std::nullopt;
  }

 private:
  const char* name_;
  std::uint64_t count_;
  std::uint64_t width_;
  std::unique_ptr<Outbox> outbox_;
};

class PlainReducer final : public Reducer {
 public:
  PlainReducer(const Problem& problem, KernelDevice& device, const PlainProgram& program,
               const Arguments& arguments, const PlainLaunch& launch)
      : problem_(problem),
        device_(device),
        plain_device_(dynamic_cast<PlainDevice&>(device)),
        kernel_(program.program->kernel(program.symbol)),
        arguments_(arguments.passed(device.info().backend)),
        launch_(launch),
        empty_out_(empty_partial(problem.op, problem.type)),
        empty_answer_(fold_plain(problem, {}, {}, 0)) {
    const std::uint64_t cells = launch.direct ? 1 : launch.groups;
    std::vector<std::uint64_t> widths;
    for (unsigned index = 0; index < arguments_.size(); ++index) {
      bind(index, widths.emplace_back(bytes_of(program.signature.formals[index], 8)), cells);
    }
    if (device.info().backend == Backend::cuda) bind_scratch(0);
    notes = {{kEntryNote, program.signature.entry},
             {kGroupsNote, std::to_string(launch.groups)},
             {kScratchNote, std::to_string(launch.scratch_bytes)}};
    notes[kWidthsNote] = fmt::format("{}", fmt::join(widths, ","));
    if (!program.signature.warnings.empty()) notes[kWarningsNote] = program.signature.warnings;
  }

  void arm(const Input& input) override {
    const std::uint64_t element = info(problem_.type).bytes;
    for (unsigned index = 0; index < arguments_.size(); ++index) {
      const Role role = arguments_[index].role;
      if (role != Role::x && role != Role::y) continue;
      kernel_->set_range(index, *input.buffer, (role == Role::x ? input.x : input.y) * element,
                         std::max(problem_.extent(), 1UL) * element);
    }
    if (out_) device_.poison(out_->buffer());
    if (indices_) device_.poison(indices_->buffer());
  }

  void enqueue(const Input& /*input*/) override {
    if (launch_.direct && out_) plain_device_.store(out_->buffer(), kGuardBytes, empty_out_);
    if (launch_.direct && indices_) {
      const Type type = indices_->width() == 4 ? Type::i32 : Type::i64;
      plain_device_.store(indices_->buffer(), kGuardBytes, {type, empty_answer_.bits});
    }
    if (launch_.groups > 0) kernel_->launch(launch_.groups, launch_.group_size);
  }

  Result result() override {
    const Type type = problem_.result_type();
    if (launch_.direct && !indices_) return {type, out_->fetch()};
    const auto indices = indices_ ? indices_->fetch() : std::span<const std::byte>();
    answer_ = launch_.direct
                  ? Value::of(type, index_in(indices))
                  : fold_plain(problem_, out_->fetch(), indices, indices_ ? indices_->width() : 0);
    return {type, std::as_bytes(std::span(&answer_.bits, 1))};
  }

  std::optional<std::string> trespass() override {
    if (auto found = out_ ? out_->trespass() : std::nullopt) return found;
    return indices_ ? indices_->trespass() : std::nullopt;
  }

 private:
  void bind(unsigned index, std::uint64_t width, std::uint64_t cells) {
    const auto set_number = [&](std::uint64_t bits) {
      kernel_->set_bytes(index, std::as_bytes(std::span(&bits, 1)).first(width));
    };
    switch (arguments_[index].role) {
      case Role::n:
      case Role::n32:
        return set_number(problem_.n);
      case Role::offset:
        return set_number(problem_.offset);
      case Role::stride:
        return set_number(problem_.stride);
      case Role::literal:
        return set_number(arguments_[index].literal.bits);
      case Role::scratch:
        return bind_scratch(index);
      case Role::out:
        if (!out_) out_.emplace(device_, "out", cells, info(empty_out_.type).bytes);
        return out_->bind(*kernel_, index);
      case Role::out_index:
        if (!indices_) indices_.emplace(device_, "out_index", cells, width);
        return indices_->bind(*kernel_, index);
      default:
        return;  // the inputs move from call to call
    }
  }

  void bind_scratch(unsigned index) {
    kernel_->set_local(index, launch_.scratch_bytes * launch_.group_size);
  }

  Problem problem_;
  KernelDevice& device_;
  PlainDevice& plain_device_;
  std::unique_ptr<Kernel> kernel_;
  std::vector<Argument> arguments_;
  PlainLaunch launch_;
  Value empty_out_;
  Value empty_answer_;
  std::optional<GuardedOutput> out_;
  std::optional<GuardedOutput> indices_;
  Value answer_;
};

}  // namespace

std::unique_ptr<Reducer> make_plain_reducer(const Problem& problem, KernelDevice& device,
                                            const PlainProgram& program, const Arguments& arguments,
                                            const PlainLaunch& launch) {
  return std::make_unique<PlainReducer>(problem, device, program, arguments, launch);
}

}  // namespace rb
