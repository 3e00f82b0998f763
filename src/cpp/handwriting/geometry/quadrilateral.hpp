// The straight sides of a sheet, and the view that makes them a rectangle.
#pragma once

#include <optional>

#include "handwriting/scan.hpp"

namespace hwfast {

// The cells whose centres lie in the convex hull of those given.
Bitmap convex_hull(const Bitmap& cells);

struct Frame {
  Homography to_scan;
  int height, width;
};

// The frame that shows the cells square on, at no less than the scan's resolution anywhere.
// Nothing if they are nearly square to the scan already, or have fewer than three straight sides.
std::optional<Frame> square_frame(const Bitmap& cells, int cell_side);

}  // namespace hwfast
