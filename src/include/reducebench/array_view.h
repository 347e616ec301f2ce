#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <type_traits>

#include "reducebench/types.h"

struct _cl_mem;  // a cl_mem points to one

namespace reducebench {

// The caller's memory, which a view neither owns nor copies. It need only be aligned as its
// elements are, and nothing outside it is read or written.
struct ArrayView {
  Backend backend = Backend::host;
  void* memory = nullptr;    // an address, or a cl_mem
  std::uint64_t offset = 0;  // bytes from there to the view's start
  std::uint64_t bytes = 0;
  std::optional<Type> type;  // checked against the plan's, where it is known
  bool writable = false;

  ArrayView() = default;

  // Host memory: a std::span, a std::vector, or another contiguous range.
  template <class Range>
  requires requires(Range& range) { std::span(range); }
  ArrayView(Range&& range)  // NOLINT(bugprone-forwarding-reference-overload): it is constrained
      : ArrayView(Backend::host, std::data(range), std::size(range)) {}

  // `count` elements at an address that a CUDA device can reach.
  template <class T>
  static ArrayView cuda(T* first, std::uint64_t count) {
    return {Backend::cuda, first, count};
  }

  // `count` elements of an OpenCL buffer, from its element `first` on.
  template <class T>
  static ArrayView opencl(_cl_mem* buffer, std::uint64_t count, std::uint64_t first = 0) {
    ArrayView view(Backend::opencl, static_cast<T*>(nullptr), count);
    view.memory = buffer;
    view.offset = first * sizeof(T);
    return view;
  }

 private:
  template <class T>
  ArrayView(Backend where, T* first, std::uint64_t count)
      : backend(where),
        memory(const_cast<std::remove_const_t<T>*>(first)),
        bytes(count * sizeof(T)),
        type(type_of<std::remove_const_t<T>>()),
        writable(!std::is_const_v<T>) {}
};

}  // namespace reducebench
