// The lines and words of a page of handwriting, of any script, size and skew.
#pragma once

#include <cstdint>
#include <vector>

#include "handwriting/layout/words.hpp"

namespace hwfast {

// Lines run from the top, and words from the left within each line. Every line has a word.
struct Layout : Words {
  std::vector<Box> lines;
  // Each word's place in `lines`.
  std::vector<std::int32_t> word_lines;
};

// `skew` is the rows that a line falls for each column. It need only be roughly right.
Layout find_layout(const Bitmap& ink, float skew);

}  // namespace hwfast
