#include "handwriting/layout/layout.hpp"

#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "handwriting/cleaning/smoothing.hpp"
#include "handwriting/handwriting.hpp"
#include "handwriting/layout/dey.hpp"
#include "handwriting/layout/romero.hpp"

namespace hwfast::bindings {
namespace {

Array<std::int32_t> rows_of(std::vector<Box> boxes) {
  const py::ssize_t count = std::ssize(boxes), sides = 4;
  return array_of<std::int32_t>(std::move(boxes), {count, sides});
}

void define(py::module_& module) {
  py::class_<Words>(module, "Words").def_property_readonly("boxes", [](const Words& found) {
    return rows_of(found.boxes());
  });
  py::class_<Layout, Words>(module, "Layout")
      .def_property_readonly("lines", [](const Layout& found) { return rows_of(found.lines); })
      .def_property_readonly("word_lines", [](const Layout& found) {
        return array_of<std::int32_t>(found.word_lines, {std::ssize(found.word_lines)});
      });

  const py::call_guard<py::gil_scoped_release> no_gil;
  module.def(
      "find_layout",
      [](const Handwriting& page) {
        return page.regions ? find_layout(page.ink, page.geometry.skew, *page.regions)
                            : find_layout(page.ink, page.geometry.skew);
      },
      no_gil);
  module.def(
      "find_words_by_closing",
      [](const Handwriting& page, bool keep_fine_strokes) {
        return find_words_by_closing(smooth_by_opening(page.ink, keep_fine_strokes));
      },
      no_gil);
  module.def(
      "find_words_by_boxes", [](const Handwriting& page) { return find_words_by_boxes(page.ink); },
      no_gil);
  module.def(
      "ink_of_lines",
      [](const Handwriting& page, const Layout& layout, const std::vector<bool>& chosen) {
        const int height = page.ink.height(), width = page.ink.width();
        const auto fits = [&](const Box& box) {
          return box.bottom <= height && box.right <= width;
        };
        if (chosen.size() != layout.lines.size() || !std::ranges::all_of(layout.lines, fits)) {
          throw py::value_error("the layout must be this page's, with a choice for each line");
        }
        return ink_of_lines(layout, chosen, height, width);
      },
      no_gil);
  module.def("count_lines_by_column", count_lines_by_column, no_gil);
}

const Topic topic{"layout", define};

}  // namespace
}  // namespace hwfast::bindings
