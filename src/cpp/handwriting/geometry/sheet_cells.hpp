// Tells the sheet from what it lies on, and from what lies on or beside it.
#pragma once

#include "handwriting/geometry/overview.hpp"

namespace hwfast {

struct SheetCells {
  Bitmap paper;  // Even ground that holds the writing. Empty (0 x 0) if there is no sheet.
  Bitmap kept;   // That, and all that it encloses or that may be writing.
  // The paper's tone and colour, carried on smoothly over all the other cells.
  cleaning::CellGrid tone{0, 0}, blue{0, 0}, red{0, 0};
  bool has_surround = false;  // More than a thin border is not kept, and could pass for ink.
};

SheetCells find_sheet_cells(const Overview& view);

}  // namespace hwfast
