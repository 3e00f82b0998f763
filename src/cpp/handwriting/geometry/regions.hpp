// The text lines that somebody has marked on a page, as polygons.
#pragma once

#include <vector>

#include "kernels/runs.hpp"

namespace hwfast {

struct Vertex {
  double row, column;
};

// A pixel is inside if its centre is, by the non-zero winding rule. Corners may lie anywhere.
using Polygon = std::vector<Vertex>;
// One polygon a line, in reading order.
using Regions = std::vector<Polygon>;

struct RowSpan {
  int row;
  Run columns;
};

// The pixels of a picture of this size that lie inside, in raster order.
std::vector<RowSpan> spans_inside(const Polygon& polygon, int height, int width);

Bitmap mask_of(const Regions& regions, int height, int width);

// Whether each polygon lies on set cells, but for its rim. A cell is `side` pixels square.
bool lie_within(Regions regions, const Bitmap& cells, int side);

}  // namespace hwfast
