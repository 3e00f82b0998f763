// Takes out ruled and squared paper and the lines of forms.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast::cleaning {

// Returns what was erased; empty (0 x 0) if there were no rules. `strong` is the part of the ink
// that is as dark as the pen, or empty if all of it is.
Bitmap erase_rules(Bitmap& ink, const Bitmap& strong);

}  // namespace hwfast::cleaning
