#include "user_code/user_reducer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <deque>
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
  GuardedOutput(Device& device, const char* name, std::uint64_t count, std::uint64_t width,
                std::uint64_t spare_bytes)
      : name_(name),
        count_(count),
        width_(width),
        output_(device, 2 * kGuardBytes + count * width + spare_bytes, false) {
    if (device.info().backend == Backend::opencl) own_ = sub_buffer(cells());
  }

  [[nodiscard]] std::uint64_t width() const { return width_; }
  [[nodiscard]] ArrayView cells(std::uint64_t count) const {
    return part_of(output_.view(), kGuardBytes, std::max(count, 1UL) * width_);
  }
  [[nodiscard]] ArrayView cells() const { return cells(count_); }
  [[nodiscard]] ArrayView argument() const { return own_ ? ArrayView(*own_) : cells(); }

  void poison() const { output_.poison(); }
  [[nodiscard]] std::span<const std::byte> fetch(std::uint64_t count) const {
    return output_.fetch(kGuardBytes, count * width_);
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
        answers_in_place_(arguments.answers_in_place()),
        empty_out_(empty_partial(problem.op, problem.type)) {
    std::vector<std::uint64_t> widths;
    for (const Argument& argument : roles_) {
      const KernelParameter& parameter = program.signature.parameters[widths.size()];
      widths.push_back(bytes_of(parameter, argument.role == Role::workspace ? kRoomyCell : 8));
      if (argument.role == (answers_in_place_ ? Role::copy : Role::out))
        lanes_ = lanes_of(parameter);
      bound_.push_back(bind(device, argument, widths.back()));
    }
    if (device.info().backend == Backend::cuda) bound_.emplace_back(scratch());

    notes = {{kEntryNote, program.signature.entry},
             {kArgumentsNote, arguments.list()},
             {kFinishNote, std::string(name_of(launch.finish))},
             {kGroupsNote, std::to_string(launch.groups)},
             {kScratchNote, std::to_string(launch.scratch_bytes)}};
    notes[kWidthsNote] = fmt::format("{}", fmt::join(widths, ","));
    if (lanes_ > 1) notes[kLanesNote] = std::to_string(lanes_);
    if (!program.signature.options.empty()) notes[kOptionsNote] = program.signature.options;
    if (!program.signature.warnings.empty()) notes[kWarningsNote] = program.signature.warnings;
  }

  std::optional<Buffer> own_buffer(Device& device, const ArrayView& array) const override {
    if (array.backend != Backend::opencl) return std::nullopt;
    return static_cast<OpenclDevice&>(device).own_buffer(array);
  }

  void poison() const override {
    for (const GuardedOutput& array : arrays_) array.poison();
  }

  void enqueue(Device& device, const Operands& call) const override {
    const bool direct = launch_.finish == Finish::direct;
    if (copy_ != nullptr) device.copy(call.x, part_of(copy_->cells(), 0, call.x.bytes));
    if (direct && out_ != nullptr && !answers_in_place_)
      device.fill(out_->cells(results()), empty_out_);
    if (direct && indices_ != nullptr) {
      device.fill(indices_->cells(results()),
                  integer(info(problem().op).first_index - 1, indices_->width()));
    }
    for (const GuardedOutput* workspace : workspaces_)
      device.fill(workspace->cells(), integer(0, 4));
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
    const bool is_final = launch_.finishes() && lanes_ == 1;
    if (indices_ == nullptr) {
      const auto values = out_->fetch(results());
      return is_final ? Value::at(type, values.data())
                      : fold_user_partials(problem(), values, {}, 0);
    }
    const auto indices = indices_->fetch(results());
    if (is_final) return Value::of(type, index_in(indices));
    return fold_user_partials(problem(), out_->fetch(results()), indices, indices_->width());
  }

  void deliver(Device& device, const Operands& call) const override {
    const ArrayView to = part_of(call.out, 0, problem().output_bytes());
    if (indices_ == nullptr) return device.copy(out_->cells(), to);
    if (indices_->width() == 8) return device.copy(indices_->cells(), to);
    const auto narrow = indices_->fetch(results());
    std::vector<std::uint64_t> wide(problem().outputs());
    for (std::size_t k = 0; k < wide.size(); ++k) {
      const std::int64_t index = index_in(narrow.subspan(4 * k, 4));
      wide[k] = static_cast<std::uint32_t>(index) == kPoisonWord ? kPoisonBits : index;
    }
    device.write(to, wide.data());
  }

  [[nodiscard]] std::optional<std::string> stray_write() const override {
    for (const GuardedOutput& array : arrays_) {
      if (auto found = array.stray_write()) return found;
    }
    return std::nullopt;
  }

 private:
  static Value integer(std::uint64_t bits, std::uint64_t width) {
    return {width == 4 ? Type::u32 : Type::u64, bits};
  }

  [[nodiscard]] LocalMemory scratch() const { return {launch_.scratch_bytes * launch_.group_size}; }

  // Each lane of a vector in `out` is a partial, wherever the host can fold them.
  [[nodiscard]] std::uint64_t lanes_of(const KernelParameter& out) const {
    const Op op = problem().op;
    const bool folds = launch_.form == Form::whole && info(op).family != Family::position &&
                       has_partials(op) && !(op == Op::nrm2 && launch_.finishes());
    const auto type = built_in_type(out.type);
    return folds && type ? type->lanes : 1;
  }

  // The numbers in an output that make up the answers.
  [[nodiscard]] std::uint64_t results() const {
    if (launch_.finishes()) return problem().outputs() * lanes_;
    return launch_.groups * (launch_.finish == Finish::items ? launch_.group_size : 1) * lanes_;
  }

  KernelArgument bind(Device& device, const Argument& argument, std::uint64_t width) {
    // A kernel that leaves a total in out[0] may keep its work-groups' partials there first.
    const std::uint64_t cells =
        std::max(results(), launch_.form == Form::whole ? launch_.groups * lanes_ : 0);
    const auto guarded = [&](const char* name, std::uint64_t count, std::uint64_t each) {
      return &arrays_.emplace_back(device, name, count, each, launch_.spare_bytes);
    };
    const std::uint64_t number = info(empty_out_.type).bytes;
    const std::uint64_t rows =
        launch_.form == Form::rows ? problem().outputs() : problem().length();
    switch (argument.role) {
      case Role::n:
      case Role::n32:
        return integer(problem().n() / argument.divisor, width);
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
      case Role::workspace:
        workspaces_.push_back(guarded("workspace", ceil_div(launch_.groups * width, 4), 4));
        return workspaces_.back()->argument();
      case Role::copy:
        if (copy_ == nullptr) {
          const std::uint64_t bytes =
              std::max(problem().extent(), 1UL) * info(problem().type).bytes;
          copy_ = guarded("copy", std::max(ceil_div(bytes, number), cells), number);
        }
        if (answers_in_place_) out_ = copy_;
        return copy_->argument();
      case Role::out:
        if (out_ == nullptr) out_ = guarded("out", cells, number);
        return out_->argument();
      case Role::out_index:
        if (indices_ == nullptr) indices_ = guarded("out_index", cells, width);
        return indices_->argument();
      default:
        return {};  // the inputs move from call to call
    }
  }

  std::unique_ptr<Kernel> kernel_;
  std::vector<Argument> roles_;
  std::vector<KernelArgument> bound_;
  UserLaunch launch_;
  bool answers_in_place_;
  Value empty_out_;
  std::uint64_t lanes_ = 1;
  std::deque<GuardedOutput> arrays_;  // the rest point into it, if the kernel has them
  const GuardedOutput* out_ = nullptr;
  const GuardedOutput* indices_ = nullptr;
  const GuardedOutput* copy_ = nullptr;
  std::vector<const GuardedOutput*> workspaces_;
};

}  // namespace

std::shared_ptr<Reducer> make_user_reducer(const Problem& problem, Device& device,
                                           const UserProgram& program, const Arguments& arguments,
                                           const UserLaunch& launch) {
  return std::make_shared<UserReducer>(problem, device, program, arguments, launch);
}

}  // namespace rb
