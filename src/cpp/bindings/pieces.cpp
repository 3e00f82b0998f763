#include "handwriting/features/pieces.hpp"

#include "bindings/arrays.hpp"
#include "handwriting/features/band_scatter.hpp"
#include "handwriting/handwriting.hpp"
#include "kernels/correlation.hpp"

namespace hwfast::bindings {
namespace {

// Each piece's line, and its correlation with each other piece.
template <class Cut>
std::pair<Array<std::int32_t>, Array<float>> compared(Cut cut) {
  std::vector<float> correlations;
  auto lines = without_gil([&] {
    Pieces pieces = cut();
    const int count = pieces.shapes.height();
    correlations.resize(count * count);
    binary_correlation(pieces.shapes, pieces.shapes, {correlations.data(), count, count, count});
    return std::move(pieces.lines);
  });
  const py::ssize_t count = std::ssize(lines);
  return {array_of<std::int32_t>(std::move(lines), {count}),
          array_of<float>(std::move(correlations), {count, count})};
}

void define(py::module_& module) {
  py::class_<PlacedShapes>(module, "PlacedShapes")
      .def(py::init(
               [](const Handwriting& page) { return PlacedShapes(page.contours, page.geometry); }),
           py::call_guard<py::gil_scoped_release>())
      .def("by_band",
           [](const PlacedShapes& shapes) { return compared([&] { return shapes.by_band(); }); })
      .def("by_line", [](const PlacedShapes& shapes, const Layout& layout) {
        return compared([&] { return shapes.by_line(layout); });
      });
  module.def("bands_differ",
             [](const Array<std::int32_t>& bands, const Array<float>& correlations) {
               const std::size_t count = bands.size(), pairs = correlations.size();
               if (pairs != count * count)
                 throw py::value_error("each two pieces need a correlation");
               return bands_differ({bands.data(), count}, {correlations.data(), pairs});
             });
}

const Topic topic{"pieces", define};

}  // namespace
}  // namespace hwfast::bindings
