// Dey's features of a word: four of the whole word, and six in each cell of a grid over its box.
#pragma once

#include <vector>

#include "handwriting/features/word_picture.hpp"

namespace hwfast {

struct CellOptions {
  int columns = 4, rows = 3;
  float corner_threshold = 0.9F;
  // Whether the 3x3 opening spares strokes that are finer than it.
  bool keep_fine_strokes = true;
  // Whether the measures of strokes follow the paper's features.
  bool extended = true;
};

// Appends one row for the word: pressure by skeleton and by medial axis, aspect ratio and depth;
// then, cell by cell and row by row, isolated points, corners, crossings, branches, ends and
// density. A word that the opening erases is measured unopened.
void measure_cells(const WrittenWord& word, const SkewAndScale& geometry,
                   const CellOptions& options, std::vector<float>& table);

// Appends the lines of the word's grid, in the pixels of the scan.
void draw_cells(const WrittenWord& word, const SkewAndScale& geometry, const CellOptions& options,
                std::vector<Segment>& segments);

}  // namespace hwfast
