#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "handwriting/features/word_cells.hpp"
#include "handwriting/features/word_geometry.hpp"
#include "handwriting/handwriting.hpp"

namespace hwfast::bindings {
namespace {

// The words of one page, and how they are drawn: at its skew and scale, or as they were scanned.
struct PageWords {
  PageWords(const Handwriting& page, const Words& found, bool standard)
      : ink(page.ink), words(found), geometry(standard ? page.geometry : SkewAndScale{}) {
    for (const WrittenWord& word : words.words) {
      if (word.box.bottom > ink.height() || word.box.right > ink.width()) {
        throw py::value_error("the words are those of another page");
      }
    }
  }

  const Bitmap& ink;
  const Words& words;
  SkewAndScale geometry;
};

// Gives the floats of the items that `work()` lists.
template <class Work>
Array<float> numbers(Work work) {
  auto items = without_gil(work);
  const py::ssize_t size = std::span(items).size_bytes() / sizeof(float);
  return array_of<float>(std::move(items), {size});
}

// What the features are measured on, so that tests can measure it again.
std::vector<Bitmap> pictures(const PageWords& page, bool deskew_each) {
  std::vector<Bitmap> drawn;
  for (const WrittenWord& word : page.words.words) {
    const auto [runs, geometry] = deskew_each
                                      ? deskew_word(word, page.geometry, page.words.letter_height)
                                      : DeskewedWord{word.runs, page.geometry};
    drawn.push_back(draw_word(runs, geometry));
  }
  return drawn;
}

void define(py::module_& module) {
  py::class_<CellOptions>(module, "CellOptions")
      .def(py::init([](int columns, int rows, float threshold, bool keep_fine, bool extended,
                       bool mended, bool own_ink) {
             if (std::min(columns, rows) < 1 || std::max(columns, rows) > 32) {
               throw py::value_error("a word has 1 to 32 cells each way");
             }
             return CellOptions{columns, rows, threshold, keep_fine, extended, mended, own_ink};
           }),
           py::kw_only(), py::arg("columns"), py::arg("rows"), py::arg("corner_threshold"),
           py::arg("keep_fine_strokes"), py::arg("extended"), py::arg("mended_thinning"),
           py::arg("own_ink"));
  py::class_<PageWords>(module, "PageWords")
      .def(py::init<const Handwriting&, const Words&, bool>(), py::keep_alive<1, 2>(),
           py::keep_alive<1, 3>())
      .def("measure_cells",
           [](const PageWords& page, const CellOptions& options) {
             return numbers(
                 [&] { return measure_cells(page.ink, page.words, page.geometry, options); });
           })
      .def("draw_cells",
           [](const PageWords& page, const CellOptions& options) {
             return numbers([&] { return draw_cells(page.words, page.geometry, options); });
           })
      .def("measure_geometry",
           [](const PageWords& page, bool extended) {
             return numbers([&] { return measure_geometry(page.words, page.geometry, extended); });
           })
      .def("draw_baselines",
           [](const PageWords& page) {
             return numbers([&] { return draw_baselines(page.words, page.geometry); });
           })
      .def("draw_words", pictures);
}

const Topic topic{"words", define};

}  // namespace
}  // namespace hwfast::bindings
