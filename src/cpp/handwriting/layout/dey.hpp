// The count of lines in Dey's paper, kept for comparison: `find_layout` is right far more often.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast {

// Closes the ink with a rectangle two loop widths long and half of one high, and gives the most
// components that any one column meets.
int count_lines_by_column(const Bitmap& ink);

}  // namespace hwfast
