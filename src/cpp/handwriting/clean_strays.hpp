// Finds the connected marks that are no writing: show-through, specks, borders and blots.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/bitmap.hpp"

namespace hwfast::cleaning {

// Erases them, and machine print. `firm` may be empty: then no mark is too faint.
// Returns whether there were any.
bool erase_strays(Bitmap& ink, const Bitmap& firm, Bitmap& removed);

}  // namespace hwfast::cleaning
