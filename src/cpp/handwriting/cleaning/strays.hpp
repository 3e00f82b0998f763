// Finds the connected components that are no writing: borders, blots, streaks, show-through and
// specks.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast::cleaning {

// Moves them, and machine print, from `ink` to `removed`, which may start out empty (0 x 0).
// `strong` and `is_pale` are as the threshold gives them.
void erase_strays(Bitmap& ink, const Bitmap& strong, bool is_pale, Bitmap& removed);

}  // namespace hwfast::cleaning
