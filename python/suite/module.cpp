// reducebench._suite: the suite, in a process that has Python. _suite.pyi describes each name.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <utility>
#include <vector>

#include "cli/commands.h"
#include "cli/console/output.h"
#include "machine/version.h"
#include "python_interpreter.h"
#include "worker/interruption.h"
#include "worker/server.h"

namespace rb::python {
namespace {

namespace nb = nanobind;

nb::tuple run(std::vector<std::string> arguments, std::string function, nb::object calls) {
  const PythonInterpreter interpreter(std::move(calls));
  Caller caller{interpreter, std::move(function)};
  const auto options = parse_options(std::move(arguments), {}, &caller);
  if (!options || options->list_only) throw UsageError("that flag is only for the command line");
  const Transcript console;
  run_command(*options);
  return nb::make_tuple(caller.document, nb::bytes(console.text.c_str()),
                        options->functions.front().name);
}

int serve_with(nb::object calls) {
  const PythonInterpreter interpreter(std::move(calls));
  return serve(&interpreter);
}

void translate(const std::exception_ptr& error, void* /*payload*/) {
  try {
    std::rethrow_exception(error);
  } catch (const Interrupted&) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const UsageError& cause) {
    PyErr_SetString(PyExc_ValueError, cause.what());
  }
}

}  // namespace

NB_MODULE(_suite, module) {
  nb::register_exception_translator(translate);
  module.attr("version") = kBuild.version;
  module.def("run", run);
  module.def("serve", serve_with);
}

}  // namespace rb::python
