// Takes out ruled and squared paper and the lines of forms.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast::cleaning {

// Returns what was erased; empty (0 x 0) if there were no rules.
Bitmap erase_rules(Bitmap& ink, int pen);

}  // namespace hwfast::cleaning
