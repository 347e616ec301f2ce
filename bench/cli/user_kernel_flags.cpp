#include "cli/user_kernel_flags.h"

#include "cli/flag_group.h"

namespace rb {

void add_user_kernel(CLI::App& command, Options& options) {
  KernelFlags& kernel = options.kernel_flags;
  FlagGroup flags(command, "Your own kernel");
  flags.list("--kernel", "FILE", kernel.paths,
             "a .cl, .cu or .cuh file, run as a strategy of its name");
  flags.text("--entry", "NAME", kernel.entry, "the kernel, where the file has several");
  flags.text("--args", "LIST", kernel.arguments,
             "its arguments in order, from x, y, n, n32, rows, cols, rows32, cols32,\n"
             "offset, stride, out, out_index, scratch, workspace, copy and literals\n"
             "such as i32:4 [worked out from its signature]");
  const auto set_finish = [&kernel](const std::string& given) {
    kernel.finish = pick_finish(given);
  };
  flags.value("--finish", "host|direct|items", set_finish,
              "out holds a partial for each work-group, the answer, or a partial\n"
              "for each work-item [worked out by trial]");
  if (command.get_name() != "check") return;  // the other commands select their input with it
  const auto set_axis = [&kernel](const std::string& given) {
    kernel.axis = number_from("--axis", given, -2, 1);
  };
  flags.value("--axis", "K", set_axis, "it reduces a matrix's rows (1) or columns (0)");
}

}  // namespace rb
