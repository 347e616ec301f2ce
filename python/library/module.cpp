// reducebench._library: the C++ library as it is. _library.pyi describes each name.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <bit>

#include "api/internals.h"
#include "backends/cuda/cuda_backend.h"
#include "core/offsets.h"
#include "reducebench/partial.h"
#include "view.h"

namespace rb::python {
namespace {

using Extents = std::vector<std::int64_t>;

class GilReleased {
 public:
  GilReleased() = default;
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      // Python is exiting, and unwinds this daemon thread. Leaving a destructor so would abort.
      for (;;) pause();
    }
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};
using WithoutGil = nb::call_guard<GilReleased>;

template <class Table>
void add_enum(const nb::module_& module, const char* name, const Table& table) {
  nb::enum_<decltype(table.front().id)> members(module, name);
  for (const auto& row : table) members.value(std::string(row.name).c_str(), row.id);
}

Queue cuda_queue(std::size_t gpu, std::uintptr_t stream) {
  const DefaultFloatMode mode;
  return Internals::queue_on(adopt_cuda(std::bit_cast<CUstream_st*>(stream), gpu));
}

Geometry over(const Extents& shape, const std::vector<int>& axes, const Extents& strides) {
  return Geometry::over({shape.begin(), shape.end()}, axes, strides, Reach(shape, strides).back);
}

void make_plan(Plan* plan, const Queue& queue, Op op, Type type, const Geometry& geometry,
               Type result, const std::string& strategy, std::uint64_t ddof, bool partial) {
  new (plan) Plan(queue, {op, type, geometry, result, strategy, {}, ddof, partial});
}

void enqueue(const Plan& plan, const Queue& queue, const View* offsets, const View& out,
             const View& x, const View* y) {
  Inputs in(x.memory());
  if (y != nullptr) in.y = y->memory();
  if (offsets != nullptr) in.offsets = offsets->memory();
  plan.enqueue(queue, in, out.memory());
}

void finish_total(const Queue& queue, Op op, Type type, const View& total, const View& out,
                  std::uint64_t ddof) {
  finish(queue, op, type, total.memory(), out.memory(), ddof);
}

void check_offsets(const View& offsets, Type type, std::uint64_t n) {
  const ArrayView memory = offsets.memory();
  require_offsets({address_of(memory), memory.bytes}, type, n);
}

void translate(const std::exception_ptr& error, void* /*payload*/) {
  try {
    std::rethrow_exception(error);
  } catch (const OutOfMemory& cause) {
    PyErr_SetString(PyExc_MemoryError, cause.what());
  } catch (const DeviceError& cause) {
    PyErr_SetString(PyExc_RuntimeError, cause.what());
  } catch (const Error& cause) {
    PyErr_SetString(PyExc_ValueError, cause.what());
  }
}

void define(nb::module_& module) {
  using namespace nb::literals;
  nb::set_leak_warnings(false);  // cached plans live to the end
  nb::register_exception_translator(translate);
  add_enum(module, "Op", kOperators);
  add_enum(module, "Type", kTypes);
  nb::class_<View>(module, "View")
      .def(nb::init<nb::ndarray<nb::ro>>())
      .def_prop_ro("strides", &View::strides)
      .def_prop_ro("is_contiguous", &View::is_contiguous);
  nb::class_<Queue>(module, "Queue")
      .def_static("open", &Queue::open)
      .def_static("cuda", cuda_queue, WithoutGil())
      .def("wait", &Queue::wait, WithoutGil());
  nb::class_<Geometry>(module, "Geometry")
      .def_static("over", over)
      .def_static("segments", &Geometry::segments);
  nb::class_<Plan>(module, "Plan")
      .def("__init__", make_plan, WithoutGil())
      .def("enqueue", enqueue, "queue"_a, "offsets"_a.none(), "out"_a, "x"_a, "y"_a = nb::none(),
           WithoutGil());
  module.def("partial_cells", partial_cells);
  module.def("finish", finish_total, WithoutGil());
  module.def("check_offsets", check_offsets, WithoutGil());
}

}  // namespace
}  // namespace rb::python

NB_MODULE(_library, module) { rb::python::define(module); }
