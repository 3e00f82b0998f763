#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "handwriting/features/word_cells.hpp"
#include "handwriting/features/word_geometry.hpp"
#include "handwriting/handwriting.hpp"
#include "handwriting/layout/layout.hpp"

namespace hwfast::bindings {
namespace {

// Gathers what `append(word, geometry, letter_height, items)` gives for each word of the page. The
// geometry is the page's if `standard`; else words keep the scan's tilt and size.
template <class Item, class Append>
std::vector<Item> from_each_word(const Handwriting& page, bool standard, Append append) {
  return without_gil([&] {
    const Layout layout = find_layout(page.ink, page.geometry.skew);
    const SkewAndScale geometry = standard ? page.geometry : SkewAndScale{};
    std::vector<Item> items;
    for (const WrittenWord& word : layout.words)
      append(word, geometry, layout.letter_height, items);
    return items;
  });
}

template <class Item, class Append>
Array<float> numbers(const Handwriting& page, bool standard, Append append) {
  std::vector<Item> items = from_each_word<Item>(page, standard, append);
  const py::ssize_t size = std::span(items).size_bytes() / sizeof(float);
  return array_of<float>(std::move(items), {size});
}

template <class Item, auto Append>
Array<float> from_cells(const Handwriting& page, bool standard, const CellOptions& options) {
  return numbers<Item>(page, standard,
                       [&](const auto& word, const SkewAndScale& geometry, float, auto& items) {
                         Append(word, geometry, options, items);
                       });
}

Array<float> sizes(const Handwriting& page, bool standard, bool extended) {
  return numbers<float>(
      page, standard,
      [&](const auto& word, const SkewAndScale& geometry, float letter, auto& table) {
        measure_geometry(deskew_word(word, geometry, letter), extended, table);
      });
}

Array<float> baselines(const Handwriting& page, bool standard) {
  return numbers<Segment>(
      page, standard,
      [](const auto& word, const SkewAndScale& geometry, float letter, auto& segments) {
        draw_baselines(deskew_word(word, geometry, letter), segments);
      });
}

// What the features are measured on, so that tests can measure it again.
std::vector<Bitmap> pictures(const Handwriting& page, bool standard, bool deskew) {
  return from_each_word<Bitmap>(
      page, standard,
      [&](const auto& word, const SkewAndScale& geometry, float letter, auto& drawn) {
        const auto [runs, own_geometry] =
            deskew ? deskew_word(word, geometry, letter) : DeskewedWord{word.runs, geometry};
        drawn.push_back(draw_word(runs, own_geometry));
      });
}

void define(py::module_& module) {
  py::class_<CellOptions>(module, "CellOptions")
      .def(py::init([](int columns, int rows, float threshold, bool keep_fine, bool extended) {
        if (std::min(columns, rows) < 1 || std::max(columns, rows) > 32) {
          throw py::value_error("a word has 1 to 32 cells each way");
        }
        return CellOptions{columns, rows, threshold, keep_fine, extended};
      }));
  module.def("measure_cells", from_cells<float, measure_cells>);
  module.def("draw_cells", from_cells<Segment, draw_cells>);
  module.def("measure_geometry", sizes);
  module.def("draw_baselines", baselines);
  module.def("draw_words", pictures);
}

const Topic topic{"words", define};

}  // namespace
}  // namespace hwfast::bindings
