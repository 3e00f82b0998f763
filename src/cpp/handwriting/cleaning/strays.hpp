// Finds the connected components that are no writing: borders, blots, streaks, show-through and
// specks.
#pragma once

#include "handwriting/cleaning/left_out.hpp"

namespace hwfast::cleaning {

// Moves them from the page's ink to what it has removed; also print, pictures, stamps and dot
// grids. `strong` and `is_pale` are as the threshold gives them.
void erase_strays(CleanedPage& page, const Bitmap& strong, bool is_pale);

}  // namespace hwfast::cleaning
