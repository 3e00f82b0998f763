#include "bindings/arrays.hpp"
#include "handwriting/features/contour_descriptor.hpp"
#include "handwriting/handwriting.hpp"

namespace hwfast::bindings {
namespace {

void define(py::module_& module) {
  module.attr("VALUES") = contour_values;
  module.attr("UNIT") = contour_unit;
  module.attr("DIFFERENCE_UNIT") = contour_difference_unit;
  module.def("describe_contours", [](const Handwriting& page) {
    auto description = without_gil([&] { return describe_contours(page.contours, page.geometry); });
    return array_of<std::uint8_t>(std::move(description), {contour_description_size()});
  });
}

const Topic topic{"contour", define};

}  // namespace
}  // namespace hwfast::bindings
