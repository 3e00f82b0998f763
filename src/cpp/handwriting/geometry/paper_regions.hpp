// Parts a scan into regions of even ground, and picks those that are the written paper.
#pragma once

#include "handwriting/geometry/overview.hpp"

namespace hwfast {

// Sizes are in cells. They and the shares here were chosen on IAM pages laid on drawn desks, and
// checked against the marked lines of manuscripts.
constexpr int least_written = 8;  // A short word.
constexpr int widest_seam = 4;    // The uneven ground along a fold.

struct Ground {
  explicit Ground(const Overview& view);

  cleaning::CellGrid roughness;  // Of the barest cells nearby.
  cleaning::CellGrid step;       // In tone, across three cells.
  Bitmap text;                   // Without the blocks that only straddle the edge of a rough desk.
  // Where it is about as smooth as under the writing, and the tone has no sharp edge.
  Bitmap gentle;
  Bitmap even;  // Where tone and colour hardly change, too.
};

// Empty (0 x 0) if no region is like a page.
Bitmap choose_paper(const Overview& view, const Ground& ground);

// The written cells well inside the paper's edge, along which a desk's texture may pass for
// writing.
Bitmap writing_on(const Bitmap& paper, const Overview& view);

}  // namespace hwfast
