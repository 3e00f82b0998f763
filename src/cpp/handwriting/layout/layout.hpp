// The lines and words of a page of handwriting, of any script, size and skew.
#pragma once

#include <cstdint>
#include <vector>

#include "handwriting/geometry/regions.hpp"
#include "handwriting/layout/words.hpp"

namespace hwfast {

// Lines are in reading order, and words run from the left within each line.
struct Layout : Words {
  std::vector<Box> lines;
  // Each word's place in `lines`.
  std::vector<std::int32_t> word_lines;
};

// `skew` is the rows that a line falls for each column. It need only be roughly right.
// Every line has a word.
Layout find_layout(const Bitmap& ink, float skew);

// The lines are those of the regions that lie on the page. Each has the box of all its ink,
// or of its polygon if it has none.
Layout find_layout(const Bitmap& ink, float skew, const Regions& regions);

// The words of the chosen lines alone, on a sheet of the given size. It must hold them.
Bitmap ink_of_lines(const Layout& layout, const std::vector<bool>& chosen, int height, int width);

}  // namespace hwfast
