#include "python_interpreter.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "cases/record.h"
#include "inputs/scalar.h"
#include "worker/interruption.h"

namespace rb::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

// Runs Python code, and turns what it raises into the suite's exceptions.
template <class Work>
auto guarded(const nb::object& calls, Work work) {
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_KeyboardInterrupt)) throw Interrupted{SIGINT};
    const auto [code, reason] =
        nb::cast<std::pair<std::string, std::string>>(calls.attr("explain")(error.value()));
    if (code == name_of(Reason::usage)) throw UsageError(reason);
    for (const Reason known :
         {Reason::unsupported, Reason::not_built, Reason::build, Reason::mismatch}) {
      if (code == name_of(known)) throw FunctionError(reason, known);
    }
    throw FunctionError(reason, Reason::crash);
  }
}

nb::dlpack::dtype dlpack_type(Type type, bool has_bf16) {
  using Code = nb::dlpack::dtype_code;
  const Code code = is_unsigned(type)    ? Code::UInt
                    : is_integer(type)   ? Code::Int
                    : is_complex(type)   ? Code::Complex
                    : type != Type::bf16 ? Code::Float
                    : has_bf16           ? Code::Bfloat
                                         : Code::UInt;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * info(type).bytes), 1};
}

class PythonCall final : public FunctionCall {
 public:
  PythonCall(nb::object calls, nb::object call, const Problem& problem, const Shape& shape,
             std::optional<int> gpu)
      : FunctionCall(problem),
        calls_(std::move(calls)),
        call_(std::move(call)),
        run_(call_.attr("run")),
        wait_(call_.attr("wait")),
        shape_(shape.begin(), shape.end()),
        gpu_(gpu) {
    const nb::object library = call_.attr("library");
    notes[kArraysNote] = nb::cast<std::string>(library.attr("name"));
    notes[kVersionNote] = nb::cast<std::string>(library.attr("version"));
    blocks = !nb::cast<bool>(library.attr("uses_default_stream"));
  }

  void stage(const Operands& call, const Buffer& memory) const override {
    using Owner = std::shared_ptr<void>;
    const nb::capsule owner(new Owner(memory.owner),
                            [](void* held) noexcept { delete static_cast<Owner*>(held); });
    const auto view = [&](const ArrayView& array, const std::vector<std::size_t>& shape,
                          Type type) {
      return nb::ndarray<nb::array_api>(
          address_of(array), shape.size(), shape.data(), owner, nullptr,
          dlpack_type(type, notes.at(kArraysNote) != "numpy"),
          gpu_ ? nb::device::cuda::value : nb::device::cpu::value, gpu_.value_or(0));
    };
    std::vector inputs = {view(call.x, shape_, problem().type)};
    if (info(problem().op).inputs() == 2) inputs.push_back(view(call.y, shape_, problem().type));
    std::optional<nb::ndarray<nb::array_api>> offsets;
    if (const auto type = problem().geometry.offsets_type())
      offsets = view(call.offsets, {problem().outputs() + 1}, *type);
    guarded(calls_, [&] { call_.attr("stage")(inputs, offsets); });
  }

  void enqueue(Device& /*device*/, const Operands& /*call*/) const override {
    guarded(calls_, run_);
  }
  void wait() const override { guarded(calls_, wait_); }

  void deliver(Device& device, const Operands& call) const override {
    const auto outputs = nb::cast<nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>>(
        guarded(calls_, [&] { return call_.attr("outputs")(); }));
    device.write(part_of(call.out, 0, problem().output_bytes()), outputs.data());
  }

  [[nodiscard]] NarrowType narrow_type() const override {
    const auto name = nb::cast<std::string>(call_.attr("narrow_type"));
    const auto* type = std::ranges::find(kTypes, name, &TypeInfo::name);
    return type == kTypes.end() ? std::nullopt : std::optional(type->id);
  }

 private:
  nb::object calls_;
  nb::object call_;
  nb::object run_;  // these two are looked up before any timer starts
  nb::object wait_;
  std::vector<std::size_t> shape_;
  std::optional<int> gpu_;
};

}  // namespace

std::shared_ptr<FunctionCall> PythonInterpreter::prepare(const PythonFunction& function,
                                                         const Problem& problem,
                                                         const FunctionForm& form,
                                                         const DeviceInfo& device) const {
  std::optional<int> gpu;
  if (device.backend == Backend::cuda) gpu = static_cast<int>(ordinal_of(device));
  return guarded(calls_, [&] {
    nb::object call = calls_.attr("prepare")(
        "framework"_a = function.is_framework ? function.name : "",
        "path"_a = nb::bytes(function.path.c_str()), "entry"_a = function.entry,
        "arrays"_a = function.arrays, "op"_a = info(problem.op).name,
        "type"_a = info(problem.type).name, "result_type"_a = info(problem.result_type()).name,
        "shape"_a = form.shape, "axis"_a = form.axis, "ddof"_a = form.ddof,
        "outputs"_a = problem.outputs(),
        "offsets_type"_a = form.segments ? info(*problem.geometry.offsets_type()).name : "",
        "gpu"_a = gpu);
    return std::make_shared<PythonCall>(calls_, std::move(call), problem, form.shape, gpu);
  });
}

}  // namespace rb::python
