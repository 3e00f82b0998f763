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

// One row for each word: length, ink, letter width, the heights of body, ascender and
// descender, and four ratios. If `extended`, more sizes and then the measures of strokes follow.
std::vector<float> measure_geometry(const Words& words, const SkewAndScale& page, bool extended);

// Each word's upper and lower baseline, in the pixels of the scan.
std::vector<Segment> draw_baselines(const Words& words, const SkewAndScale& page);

}  // namespace hwfast
