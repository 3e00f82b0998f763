#include "handwriting/layout/layout.hpp"

#include "bindings/arrays.hpp"
#include "handwriting/handwriting.hpp"
#include "handwriting/layout/dey.hpp"

namespace hwfast::bindings {
namespace {

py::tuple layout_arrays(const Handwriting& page) {
  Layout layout = without_gil([&] { return find_layout(page.ink, page.geometry.skew); });
  const py::ssize_t lines = std::ssize(layout.lines), words = std::ssize(layout.words);

  constexpr py::ssize_t sides = 4;
  return py::make_tuple(array_of<std::int32_t>(std::move(layout.lines), {lines, sides}),
                        array_of<std::int32_t>(layout.boxes(), {words, sides}),
                        array_of<std::int32_t>(std::move(layout.word_lines), {words}));
}

void define(py::module_& module) {
  module.def("find_layout", layout_arrays);
  module.def("count_lines_by_column", count_lines_by_column,
             py::call_guard<py::gil_scoped_release>());
}

const Topic topic{"layout", define};

}  // namespace
}  // namespace hwfast::bindings
