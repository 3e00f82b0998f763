#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "handwriting/features/allograph_descriptor.hpp"
#include "handwriting/handwriting.hpp"

namespace hwfast::bindings {
namespace {

Outline outline_of(const Handwriting& page) { return {page.contours, page.geometry}; }

Window checked_window(int window) {
  if (window < 0 || window >= std::ssize(windows)) throw py::index_error("no such window");
  return windows[window];
}

void define(py::module_& module) {
  std::vector<std::pair<int, float>> sizes;
  sizes.reserve(windows.size());
  for (const Window window : windows) sizes.emplace_back(window.cells, window.cell);
  module.attr("WINDOWS") = sizes;
  sizes.reserve(windows.size());
  module.attr("PARTS") = letter_parts;
  module.attr("AXES") = shape_axes;
  module.attr("ROOT_UNIT") = 1.0 / simd::Shapes::unit;
  module.attr("UNIT") = allograph_unit;
  module.attr("STEP_UNIT") = allograph_step_unit;
  module.attr("GAIN") = allograph_gain;
  module.attr("SIZE_AND_PEN_VALUES") = size_and_pen_values;
  module.attr("SIZE_AND_PEN_UNIT") = size_and_pen_unit;
  module.def("describe_allographs", [](const Handwriting& page) {
    auto bytes = without_gil([&] { return describe_allographs(page.contours, page.geometry); });
    return array_of<std::uint8_t>(std::move(bytes), {allograph_description_size});
  });
  module.def("part_centres", [](int window) {
    checked_window(window);
    const auto centres = part_centres(window);
    return array_of<std::int16_t>(std::vector(centres.begin(), centres.end()),
                                  {letter_parts, shape_axes});
  });

  py::class_<Outline>(module, "Outline")
      .def(py::init(&outline_of), py::call_guard<py::gil_scoped_release>())
      .def_property_readonly("scale", &Outline::scale)
      .def_property_readonly("slant", &Outline::slant)
      .def_property_readonly("pen_width", &Outline::pen_width)
      .def("edgels",
           [](const Outline& outline) {
             return array_of<float>(outline.edgels(),
                                    {static_cast<int>(outline.edgels().size()), 3});
           })
      .def("keys_on_sheet",
           [](const Outline& outline) {
             const LocalShapes shapes(outline);
             std::vector<Place> places;
             for (const Edgel key : shapes.keys()) places.push_back(outline.on_sheet(key));
             return array_of<float>(places, {static_cast<int>(places.size()), 2});
           })
      .def("histograms",
           [](const Outline& outline, int window) {
             const LocalShapes shapes(outline);
             const int count = std::ssize(shapes.keys()), bins = checked_window(window).bins();
             std::vector<std::int16_t> roots(count * bins);
             LocalShapes::Sweep sweep(shapes, windows[window]);
             for (int key = 0; key < count; ++key) sweep.next(&roots[key * bins]);
             return array_of<std::int16_t>(std::move(roots), {count, bins});
           })
      .def("sorted_shapes", [](const Outline& outline, int window) {
        checked_window(window);
        const LocalShapes shapes(outline);
        const int count = std::ssize(shapes.keys());
        std::vector<float> coordinates(count * shape_axes), shares(count * letter_parts);
        sort_shapes(shapes, window, [&](const SortedShape& shape) {
          std::ranges::transform(shape.coordinates, &coordinates[shape.key * shape_axes],
                                 [](float value) { return value / simd::Shapes::unit; });
          std::ranges::transform(shape.shares, &shares[shape.key * letter_parts],
                                 [](float value) { return value / simd::Shapes::whole; });
        });
        return std::pair(array_of<float>(std::move(coordinates), {count, shape_axes}),
                         array_of<float>(std::move(shares), {count, letter_parts}));
      });
}

const Topic topic{"allograph", define};

}  // namespace
}  // namespace hwfast::bindings
