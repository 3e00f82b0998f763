// The papers' two ways to take the roughness off strokes.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast {

// Dey's: an opening with a 3x3 square. It erases strokes finer than that, unless they are kept.
// Ink of which nothing would be left stays as it is.
Bitmap smooth_by_opening(const Bitmap& ink, bool keep_fine_strokes);

// Ink where five or more of the nine pixels round a pixel are. Fine strokes are kept.
Bitmap smooth_by_majority(const Bitmap& ink);

}  // namespace hwfast
