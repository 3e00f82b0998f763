// The lines and words of a page of handwriting, of any script, size and tilt.
#pragma once

#include <cstdint>
#include <vector>

#include "handwriting/layout/deskewed_ink.hpp"

namespace hwfast {

struct WrittenWord {
  Box box;
  // Its place in Layout::lines.
  std::int32_t line;
  // Its own ink, in raster order: strokes of other words that reach into the box are not among it.
  std::vector<PlacedRun> runs;
};

// Boxes are tight, in the pixels of the ink given. Lines run from the top, and words from the left
// within each line. Every line has a word.
struct Layout {
  std::vector<Box> lines;
  std::vector<WrittenWord> words;
  float letter_height = 0;
};

// `skew` is the rows that a line falls for each column, as in SkewAndScale. It need only be roughly
// right.
Layout find_layout(const Bitmap& ink, float skew);

}  // namespace hwfast
