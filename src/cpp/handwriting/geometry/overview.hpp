// A scan in a few hundred cells a side: where it is light, where it is bare, and where it is
// written.
#pragma once

#include "handwriting/cleaning/cell_grid.hpp"
#include "handwriting/scan.hpp"

namespace hwfast {

// Tones are those of the scan with its ink made dark.
struct Overview {
  // The scan must be at least 200 pixels high and wide, and no strip.
  explicit Overview(ScanView scan);

  int rows() const { return mean.rows; }
  int columns() const { return mean.columns; }

  int side;               // Of a cell, in pixels. Part of a cell may be left over on the far sides.
  std::uint8_t flip = 0;  // 255 if the ink is light.
  cleaning::CellGrid mean, darkest, lightest;
  cleaning::CellGrid blue, red;  // Without the colour of thin strokes.
  cleaning::CellGrid ground;     // The tone under thin strokes.
  Bitmap marked;   // Something thin is darker than the ground: a stroke, or a texture.
  Bitmap text;     // Blocks of cells with strokes on an even ground.
  Bitmap written;  // The marked cells of those.
};

// A glance at a few spots: whether the scan has one tone and colour from its middle to its sides.
bool is_all_one_ground(ScanView scan);

template <class Test>
Bitmap cells_where(int rows, int columns, Test test) {
  Bitmap cells(rows, columns);
  for (int y = 0; y < rows; ++y) {
    Word* words = cells.row(y);
    for (int x = 0; x < columns; ++x) words[x / word_bits] |= Word{test(y, x)} << (x % word_bits);
  }
  return cells;
}

}  // namespace hwfast
