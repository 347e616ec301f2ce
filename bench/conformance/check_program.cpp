#include "conformance/check_program.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "jit/launch_plan.h"

namespace rb {
namespace {

std::string assemble(const DeviceInfo& device, const std::string& file, Type type,
                     Params constants) {
  constants["GROUP_SIZE"] = std::to_string(check_group_size(device));
  return plan_launch(embedded_file("checks/" + file), {.type = type}, device, constants,
                     {.define_other_params = true})
      .source;
}

}  // namespace

std::uint32_t check_group_size(const DeviceInfo& device) {
  return std::bit_floor(std::min<std::uint64_t>(device.limits.max_group_size, 128));
}

CheckProgram::CheckProgram(KernelDevice& device, const std::string& file, Type type,
                           Params constants)
    : device_(device),
      program_(device.compile(assemble(device.info(), file, type, std::move(constants)))) {}

}  // namespace rb
