#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <cstdlib>
#include <span>
#include <utility>
#include <vector>

#include "core/names.h"

namespace rb::python {

namespace nb = nanobind;

// The elements that lie before and after an array's first one, by its strides.
struct Reach {
  std::uint64_t back = 0;
  std::uint64_t ahead = 0;

  Reach(std::span<const std::int64_t> shape, std::span<const std::int64_t> strides) {
    for (std::size_t k = 0; k < shape.size(); ++k) {
      if (shape[k] > 1) (strides[k] < 0 ? back : ahead) += (shape[k] - 1) * std::abs(strides[k]);
    }
  }
};

// The memory of an array that speaks DLPack. It keeps the array alive.
class View {
 public:
  explicit View(nb::ndarray<nb::ro> array) : array_(std::move(array)), strides_(array_.ndim()) {
    const auto width = static_cast<std::int64_t>(array_.itemsize());
    for (std::size_t k = 0; k < strides_.size() && array_.size() > 0; ++k) {
      // CuPy divides a negative stride as if it were unsigned, which wrapping back undoes.
      const std::uint64_t bytes = array_.stride(k) * array_.itemsize();
      if (array_.shape(k) > 1) strides_[k] = static_cast<std::int64_t>(bytes) / width;
    }
  }

  // In elements. A stride that leads to no other element is 0, so that equal layouts look equal.
  [[nodiscard]] nb::tuple strides() const {
    nb::list strides;
    for (const std::int64_t stride : strides_) strides.append(stride);
    return nb::tuple(strides);
  }

  [[nodiscard]] bool is_contiguous() const {
    std::int64_t inner = 1;
    for (std::size_t k = array_.ndim(); k-- > 0 && array_.size() > 0;) {
      if (array_.shape(k) > 1 && strides_[k] != inner) return false;
      inner *= array_.shape_ptr()[k];
    }
    return true;
  }

  // From its lowest element to its highest.
  [[nodiscard]] ArrayView memory() const {
    ArrayView view;
    view.backend = array_.device_type() == nb::device::cpu::value ? Backend::host : Backend::cuda;
    view.writable = true;  // the package writes only to arrays that it made
    if (array_.size() == 0) return view;
    const Reach reach({array_.shape_ptr(), array_.ndim()}, strides_);
    view.memory =
        static_cast<std::byte*>(const_cast<void*>(array_.data())) - reach.back * array_.itemsize();
    view.bytes = (reach.back + 1 + reach.ahead) * array_.itemsize();
    return view;
  }

 private:
  nb::ndarray<nb::ro> array_;
  std::vector<std::int64_t> strides_;
};

}  // namespace rb::python
