#include "user_code/user_reducer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "backends/opencl/opencl_device.h"
#include "backends/opencl/opencl_program.h"
#include "cases/adapter.h"
#include "oracle/verdict.h"
#include "user_code/partials.h"

namespace rb {
namespace {

using Role = Argument::Role;

// Wide enough that a group which writes one cell an item stays within it.
constexpr std::uint64_t kGuardBytes = 32 << 10;

// An array that a kernel writes, between two guards of poison.
class GuardedOutput {
 public:
  GuardedOutput(Device& device, const char* name, std::uint64_t count, std::uint64_t width)
      : name_(name),
        count_(count),
        width_(width),
        output_(device, 2 * kGuardBytes + count * width, false) {
    if (device.info().backend == Backend::opencl) own_ = sub_buffer(cells());
  }

  [[nodiscard]] std::uint64_t width() const { return width_; }
  [[nodiscard]] ArrayView cells() const {
    return part_of(output_.view(), kGuardBytes, std::max(count_, 1UL) * width_);
  }
  [[nodiscard]] ArrayView argument() const { return own_ ? ArrayView(*own_) : cells(); }

  void poison() const { output_.poison(); }
  [[nodiscard]] std::span<const std::byte> fetch() const {
    return output_.fetch(kGuardBytes, count_ * width_);
  }

  [[nodiscard]] std::optional<std::string> stray_write() const {
    for (const std::uint64_t guard : {kGuardBytes + count_ * width_, 0UL}) {
      const auto held = output_.fetch(guard, kGuardBytes);
      for (std::uint64_t at = guard; at < guard + kGuardBytes; at += width_) {
        if (std::memcmp(&held[at - guard], &kPoisonBits, width_) == 0) continue;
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
  OutputBuffer output_;
  std::optional<Buffer> own_;
};

class UserReducer final : public Adapter {
 public:
  UserReducer(const Problem& problem, Device& device, const UserProgram& program,
              const Arguments& arguments, const UserLaunch& launch)
      : Adapter(problem),
        kernel_(program.program->kernel(program.symbol)),
        roles_(arguments.passed(device.info().backend)),
        launch_(launch),
        empty_out_(empty_partial(problem.op, problem.type)) {
    std::vector<std::uint64_t> widths;
    for (const Argument& argument : roles_) {
      widths.push_back(bytes_of(program.signature.parameters[widths.size()], 8));
      bound_.push_back(bind(device, argument, widths.back()));
    }
    if (device.info().backend == Backend::cuda) bound_.emplace_back(scratch());

    notes = {{kEntryNote, program.signature.entry},
             {kGroupsNote, std::to_string(launch.groups)},
             {kScratchNote, std::to_string(launch.scratch_bytes)}};
    notes[kWidthsNote] = fmt::format("{}", fmt::join(widths, ","));
    if (!program.signature.warnings.empty()) notes[kWarningsNote] = program.signature.warnings;
  }

  std::optional<Buffer> own_buffer(Device& device, const ArrayView& array) const override {
    if (array.backend != Backend::opencl) return std::nullopt;
    return static_cast<OpenclDevice&>(device).own_buffer(array);
  }

  void poison() const override {
    if (out_) out_->poison();
    if (indices_) indices_->poison();
  }

  void enqueue(Device& device, const Operands& call) const override {
    if (launch_.direct && out_) device.fill(out_->cells(), empty_out_);
    if (launch_.direct && indices_) {
      device.fill(indices_->cells(),
                  integer(info(problem().op).first_index - 1, indices_->width()));
    }
    if (launch_.groups == 0) return;
    std::vector<KernelArgument> arguments = bound_;
    for (std::size_t k = 0; k < roles_.size(); ++k) {
      if (roles_[k].role == Role::x) arguments[k] = call.x;
      if (roles_[k].role == Role::y) arguments[k] = call.y;
    }
    static_cast<KernelDevice&>(device).launch(*kernel_, launch_.groups, launch_.group_size,
                                              arguments);
  }

  [[nodiscard]] Value answer(const OutputBuffer& /*output*/,
                             const Operands& /*call*/) const override {
    const Type type = problem().result_type();
    if (launch_.finishes() && !indices_) return Value::at(type, out_->fetch().data());
    const auto indices = indices_ ? indices_->fetch() : std::span<const std::byte>();
    if (launch_.finishes()) return Value::of(type, index_in(indices));
    return fold_user_partials(problem(), out_->fetch(), indices, indices_ ? indices_->width() : 0);
  }

  void deliver(Device& device, const Operands& call) const override {
    const ArrayView to = part_of(call.out, 0, problem().output_bytes());
    if (!indices_ || indices_->width() == 8) {
      return device.copy((indices_ ? indices_ : out_)->cells(), to);
    }
    const auto narrow = indices_->fetch();
    std::vector<std::uint64_t> wide(problem().outputs());
    for (std::size_t k = 0; k < wide.size(); ++k) {
      const std::int64_t index = index_in(narrow.subspan(4 * k, 4));
      wide[k] = static_cast<std::uint32_t>(index) == kPoisonWord ? kPoisonBits : index;
    }
    device.write(to, wide.data());
  }

  [[nodiscard]] std::optional<std::string> stray_write() const override {
    if (auto found = out_ ? out_->stray_write() : std::nullopt) return found;
    return indices_ ? indices_->stray_write() : std::nullopt;
  }

 private:
  static Value integer(std::uint64_t bits, std::uint64_t width) {
    return {width == 4 ? Type::u32 : Type::u64, bits};
  }

  [[nodiscard]] LocalMemory scratch() const { return {launch_.scratch_bytes * launch_.group_size}; }

  KernelArgument bind(Device& device, const Argument& argument, std::uint64_t width) {
    const std::uint64_t cells = launch_.finishes() ? problem().outputs() : launch_.groups;
    const std::uint64_t rows =
        launch_.form == Form::rows ? problem().outputs() : problem().length();
    switch (argument.role) {
      case Role::n:
      case Role::n32:
        return integer(problem().n(), width);
      case Role::rows:
      case Role::rows32:
        return integer(rows, width);
      case Role::cols:
      case Role::cols32:
        return integer(problem().n() / rows, width);
      case Role::offset:
        return integer(problem().offset(), width);
      case Role::stride:
        return integer(problem().stride(), width);
      case Role::literal:
        return argument.literal;
      case Role::scratch:
        return scratch();
      case Role::out:
        if (!out_) out_.emplace(device, "out", cells, info(empty_out_.type).bytes);
        return out_->argument();
      case Role::out_index:
        if (!indices_) indices_.emplace(device, "out_index", cells, width);
        return indices_->argument();
      default:
        return {};  // the inputs move from call to call
    }
  }

  std::unique_ptr<Kernel> kernel_;
  std::vector<Argument> roles_;
  std::vector<KernelArgument> bound_;
  UserLaunch launch_;
  Value empty_out_;
  std::optional<GuardedOutput> out_;
  std::optional<GuardedOutput> indices_;
};

}  // namespace

std::shared_ptr<Reducer> make_user_reducer(const Problem& problem, Device& device,
                                           const UserProgram& program, const Arguments& arguments,
                                           const UserLaunch& launch) {
  return std::make_shared<UserReducer>(problem, device, program, arguments, launch);
}

}  // namespace rb
