#include "bindings/arrays.hpp"
#include "simd/grey.hpp"
#include "simd/level.hpp"

namespace hwfast::bindings {
namespace {

py::tuple split(const Array<std::uint8_t>& pixels, std::uint8_t backdrop, bool is_ycbcr) {
  if (pixels.ndim() != 3 || pixels.shape(2) < 2 || pixels.shape(2) > 4 ||
      (is_ycbcr && pixels.shape(2) != 3)) {
    throw py::value_error("the image must have 2, 3 or 4 channels, and YCbCr has 3");
  }
  if (std::max(pixels.shape(0), pixels.shape(1)) > 1 << 30) {
    throw py::value_error("the image is too large");
  }
  const auto height = static_cast<int>(pixels.shape(0));
  const auto width = static_cast<int>(pixels.shape(1));
  const auto samples =
      is_ycbcr ? simd::Samples::ycbcr : static_cast<simd::Samples>(pixels.shape(2));
  Array<std::uint8_t> grey({height, width});
  Array<std::uint8_t> chroma({2, (height + 1) / 2, (width + 1) / 2});
  const bool has_colour = without_gil([&, luma = grey.mutable_data(), to = chroma.mutable_data()] {
    return simd::use<simd::Grey>().split(pixels.data(), height, width, samples, backdrop, luma, to);
  });
  return py::make_tuple(grey, has_colour ? py::object(chroma) : py::none());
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

void define(py::module_& module) { module.def("split", split).def("transposed", transposed); }

const Topic topic{"scans", define};

}  // namespace
}  // namespace hwfast::bindings
