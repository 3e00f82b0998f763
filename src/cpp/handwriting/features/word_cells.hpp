// Dey's features of a word: four of the whole word, and six in each cell of a grid over its box.
#pragma once

#include <vector>

#include "handwriting/features/word_picture.hpp"

namespace hwfast {

struct CellOptions {
  int columns, rows;
  float corner_threshold;
  // Whether the 3x3 opening spares strokes that are finer than it.
  bool keep_fine_strokes;
  // Whether the measures of strokes follow the paper's features.
  bool extended;
  // `thin` less its spurs, or else `zhang_suen` as it comes.
  bool mended_thinning;
  // Whether each word is drawn by itself. If not, the page is opened and thinned whole, as it lies
  // in the scan, and a word is whatever its box holds.
  bool own_ink;
};

// One row for each word: pressure by skeleton and by medial axis, aspect ratio and depth; then,
// cell by cell and row by row, isolated points, corners, crossings, branches, ends and density.
// `words` were found in `ink`.
std::vector<float> measure_cells(const Bitmap& ink, const Words& words,
                                 const SkewAndScale& geometry, const CellOptions& options);

// The lines of each word's grid, in the pixels of the scan.
std::vector<Segment> draw_cells(const Words& words, const SkewAndScale& geometry,
                                const CellOptions& options);

}  // namespace hwfast
