#include "kernels/morphology.hpp"

#include <algorithm>
#include <initializer_list>

#include "kernels/arguments.hpp"
#include "simd/level.hpp"
#include "simd/morphology.hpp"
#include "simd/pack.hpp"

namespace hwfast {
namespace {

using simd::Needs;

struct Element {
  int height, width;
};

// Any longer side would give the same result as these limits do.
Element limited(int height, int width, int most_height, int most_width) {
  if (height < 1 || width < 1) refuse("size", "be at least (1, 1)", shape_text(height, width));
  return {std::min(height, most_height), std::min(width, most_width)};
}

// Each step replaces every pixel by a test of the rectangle whose top left corner it is. The
// result is then moved down and right by `origin`.
//
// The work is done on bands small enough for the first-level cache. A band's rows lie end to end
// with a margin of paper before each, so a rectangle is just a set of offsets in a row of bits.
Bitmap slide(const Bitmap& ink, Element element, std::initializer_list<Needs> steps, Point origin) {
  constexpr std::ptrdiff_t cached_words = 3072, vector_slack = 8;
  const int margin = (element.width + word_bits - 1) / word_bits;
  const std::ptrdiff_t stride = margin + ink.words_per_row();
  const int extra_rows = static_cast<int>(steps.size()) * (element.height - 1);
  const int band_rows = std::min<std::ptrdiff_t>(
      ink.height(),
      std::max<std::ptrdiff_t>(cached_words / stride - extra_rows, 4 * extra_rows + 1));
  std::vector<Word> band((band_rows + extra_rows) * stride + 2 * margin + vector_slack);
  const auto slide_band = simd::use<simd::Morphology>().slide;
  const auto copy = simd::use<simd::Pack>().copy;

  Bitmap result(ink.height(), ink.width());
  for (int top = 0; top < ink.height(); top += band_rows) {
    const int rows = std::min(band_rows, ink.height() - top), first = top - origin.row;
    int valid_rows = rows + extra_rows;
    std::ranges::fill(band, 0);
    for (int y = std::max(first, 0); y < std::min(first + valid_rows, ink.height()); ++y) {
      std::copy_n(ink.row(y), ink.words_per_row(), &band[(y - first) * stride + margin]);
    }
    for (const Needs needs : steps) {
      slide_band(needs, band.data(), valid_rows, stride, margin, element.height, element.width);
      valid_rows -= element.height - 1;
    }
    for (int y = 0; y < rows; ++y) {
      copy(&band[y * stride], margin * word_bits - origin.column, ink.width(), result.row(top + y));
    }
  }
  return result;
}

Bitmap slide_twice(const Bitmap& ink, int height, int width, Needs first, Needs second) {
  const Element element = limited(height, width, ink.height() + 1, ink.width() + 1);
  return slide(ink, element, {first, second}, {element.height - 1, element.width - 1});
}

}  // namespace

Bitmap erode(const Bitmap& ink, int height, int width) {
  const Element element = limited(height, width, ink.height() + 1, ink.width() + 1);
  return slide(ink, element, {Needs::all}, {element.height / 2, element.width / 2});
}

Bitmap dilate(const Bitmap& ink, int height, int width) {
  const Element element = limited(height, width, 2 * ink.height() + 1, 2 * ink.width() + 1);
  return slide(ink, element, {Needs::any}, {(element.height - 1) / 2, (element.width - 1) / 2});
}

Bitmap opening(const Bitmap& ink, int height, int width) {
  return slide_twice(ink, height, width, Needs::all, Needs::any);
}

Bitmap closing(const Bitmap& ink, int height, int width) {
  return slide_twice(ink, height, width, Needs::any, Needs::all);
}

}  // namespace hwfast
