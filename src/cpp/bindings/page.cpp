#include "bindings/arrays.hpp"
#include "handwriting/geometry/deskew.hpp"
#include "handwriting/handwriting.hpp"

namespace hwfast::bindings {
namespace {

void define(py::module_& module) {
  module.def("clean", [](const Array<std::uint8_t>& grey) {
    return without_gil([view = view_of(grey)] { return clean(view).ink; });
  });
  py::class_<Handwriting>(module, "Handwriting")
      .def(py::init([](const Array<std::uint8_t>& grey) {
        return without_gil([view = view_of(grey)] { return Handwriting(clean(view)); });
      }))
      .def_static(
          "from_ink",
          [](const Bitmap& ink, const Bitmap& removed) {
            if (removed.height() > 0 &&
                (removed.height() != ink.height() || removed.width() != ink.width())) {
              throw py::value_error("what was removed must have the ink's size, or be empty");
            }
            return without_gil([&] { return Handwriting({ink, removed}); });
          })
      // Copies, since the kernels take only Bitmaps that own their bits.
      .def_property_readonly("ink", [](const Handwriting& page) { return page.ink; })
      .def_property_readonly("removed", [](const Handwriting& page) { return page.removed; })
      .def("thresholded",
           [](const Handwriting& page) {
             Bitmap all = page.ink;
             if (page.removed.height() > 0) all |= page.removed;
             return all;
           })
      .def_property_readonly("has_ink",
                             [](const Handwriting& page) { return page.contours.size() > 0; })
      .def_property_readonly("is_blank", &Handwriting::is_blank)
      .def_property_readonly("skew", [](const Handwriting& page) { return page.geometry.skew; })
      .def_property_readonly("scale", [](const Handwriting& page) { return page.geometry.scale; })
      .def_property_readonly("letters",
                             [](const Handwriting& page) { return page.geometry.letters; })
      .def("standard_ink", [](const Handwriting& page) {
        return without_gil([&] { return deskew_and_rescale(page.contours, page.geometry); });
      });
}

const Topic topic{"page", define};

}  // namespace
}  // namespace hwfast::bindings
