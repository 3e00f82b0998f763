// The width of the pen, from the lengths of the horizontal runs of ink.
#pragma once

#include "kernels/runs.hpp"

namespace hwfast {

// For clean writing: the median length.
int pen_width(const Runs& runs);

// For ink that still holds specks, rules and borders; at least 1. Runs that are very long or touch
// a side have no say, and short ones little.
int pen_width_amid_clutter(const Bitmap& ink);

}  // namespace hwfast
