// Skeletons, by peeling ink from its contours.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast {

// The rule of Zhang and Suen (1984), bit for bit. It erases 2x2 blocks and eats diagonals that
// are two pixels thick.
Bitmap zhang_suen(Bitmap ink);

// Zhang-Suen mended. It keeps every 8-connected component, every hole and the length of diagonals.
// No pixel is left that could go without changing those, but for the ends of strokes.
Bitmap thin(Bitmap ink);

}  // namespace hwfast
