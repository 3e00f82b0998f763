// Tells which way up a page's writing is.
#pragma once

#include "handwriting/geometry/skew_and_scale.hpp"
#include "kernels/bitmap.hpp"

namespace hwfast {

// The clockwise turn that makes it upright: 0, 90, 180 or 270 degrees.
int find_turn(const Bitmap& ink, const Contours& contours, const SkewAndScale& geometry);

}  // namespace hwfast
