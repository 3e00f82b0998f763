// The measures of a word by Romero, Travieso, Alonso and Ferrer: its size, and that of its zones.
#pragma once

#include <vector>

#include "handwriting/features/word_picture.hpp"

namespace hwfast {

// A word without its punctuation, and the skew and scale of this one word.
struct DeskewedWord {
  std::vector<PlacedRun> runs;
  SkewAndScale geometry;
};

// `letter_height` is the page's, in the pixels of the scan.
DeskewedWord deskew_word(const WrittenWord& word, const SkewAndScale& page, float letter_height);

// Appends one row for the word: length, ink, letter width, the heights of body, ascender and
// descender, and four ratios. If `extended`, more sizes and then the measures of strokes follow.
void measure_geometry(const DeskewedWord& word, bool extended, std::vector<float>& table);

// Appends the upper and the lower baseline, in the pixels of the scan.
void draw_baselines(const DeskewedWord& word, std::vector<Segment>& segments);

}  // namespace hwfast
