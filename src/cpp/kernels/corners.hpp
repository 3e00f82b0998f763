// Corners by Haralick's facet model: ink pixels on an edge whose direction changes fast.
//
// The ink is smoothed with a 7x7 binomial filter, and a quadratic facet is fitted to the 3x3 pixels
// round each ink pixel. That is on an edge if the facet's slope is at least a quarter of the mean
// height of its four neighbours, and a corner if its level line also turns, either way, by more
// than `threshold` radians in two pixels. Where the ink of the 9x9 pixels round it is a thin
// straight line, it is the end of a stroke and no corner.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast {

// Throws std::invalid_argument unless the threshold is finite and not negative.
Bitmap facet_corners(const Bitmap& ink, double threshold = 0.9);

}  // namespace hwfast
