// The word finder of Romero, Travieso, Alonso and Ferrer: the enclosing boxes of components.
#pragma once

#include "handwriting/layout/words.hpp"

namespace hwfast {

// Dots, accents and commas are the components under 0.4 letter heights both ways.
inline bool is_punctuation(const Box& component, float letter_height) {
  return std::max(component.height(), component.width()) < 0.4F * letter_height;
}

// Punctuation is dropped. The paper does not say which of the other boxes make one word: here,
// those whose middle halves share a row and lie less than two loop widths apart.
Words find_words_by_boxes(const Bitmap& ink);

}  // namespace hwfast
