#include "bindings/arrays.hpp"
#include "simd/grey.hpp"
#include "simd/level.hpp"

namespace hwfast::bindings {
namespace {

Array<std::uint8_t> luma(const Array<std::uint8_t>& pixels, std::uint8_t backdrop) {
  if (pixels.ndim() != 3 || pixels.shape(2) < 2 || pixels.shape(2) > 4) {
    throw py::value_error("the image must have 2, 3 or 4 channels");
  }
  Array<std::uint8_t> grey({pixels.shape(0), pixels.shape(1)});
  without_gil([&, to = grey.mutable_data()] {
    simd::use<simd::Grey>().luma(pixels.data(), grey.size(), static_cast<int>(pixels.shape(2)),
                                 backdrop, to);
  });
  return grey;
}

Array<std::uint8_t> transposed(const py::array_t<std::uint8_t, 0>& view) {
  if (view.ndim() != 2 || view.size() == 0 || std::abs(view.strides(1)) != 1) {
    throw py::value_error("the image must have rows of adjacent pixels");
  }
  const auto height = static_cast<int>(view.shape(0));
  const auto width = static_cast<int>(view.shape(1));
  Array<std::uint8_t> result({width, height});
  // Rows that run backwards are read from their far end, and fill the result from the bottom.
  const py::ssize_t step = view.strides(1);
  const int first = step < 0 ? width - 1 : 0;
  without_gil([&, to = result.mutable_data(first, 0)] {
    simd::use<simd::Grey>().transpose(view.data(0, first), view.strides(0), height, width, to,
                                      step * height);
  });
  return result;
}

void define(py::module_& module) { module.def("luma", luma).def("transposed", transposed); }

const Topic topic{"scans", define};

}  // namespace
}  // namespace hwfast::bindings
