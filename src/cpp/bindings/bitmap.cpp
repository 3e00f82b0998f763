#include "kernels/bitmap.hpp"

#include "bindings/arrays.hpp"
#include "kernels/threshold.hpp"

namespace hwfast::bindings {
namespace {

void define(py::module_& module) {
  py::class_<Bitmap>(module, "Bitmap")
      .def(py::init([](const Array<std::uint8_t>& ink) {
        return without_gil([view = view_of(ink)] { return pack(view); });
      }))
      .def_property_readonly(
          "shape", [](const Bitmap& ink) { return py::make_tuple(ink.height(), ink.width()); })
      .def("__array__", [](const Bitmap& ink, const py::args&, const py::kwargs&) {
        Array<bool> out({ink.height(), ink.width()});
        auto* pixels = reinterpret_cast<std::uint8_t*>(out.mutable_data());
        without_gil([&] { unpack(ink, {pixels, ink.height(), ink.width(), ink.width()}); });
        return out;
      });
  module.def("binarize", [](const Array<std::uint8_t>& grey) {
    return without_gil([view = view_of(grey)] { return binarize(view); });
  });
}

const Topic topic{"bitmap", define};

}  // namespace
}  // namespace hwfast::bindings
