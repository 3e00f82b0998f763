// Morphology with a rectangle, as on an unbounded sheet of paper.
//
// A side of length k reaches k / 2 pixels up or left in an erosion and k / 2 down or right in a
// dilation, so even sides shift nothing in an opening or a closing. A closing never loses ink.
// Time grows with the logarithm of the sides. A side below 1 throws std::invalid_argument.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast {

Bitmap erode(const Bitmap& ink, int height, int width);
Bitmap dilate(const Bitmap& ink, int height, int width);
Bitmap opening(const Bitmap& ink, int height, int width);
Bitmap closing(const Bitmap& ink, int height, int width);

}  // namespace hwfast
