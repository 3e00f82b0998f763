// Tells the main pen from pens of other colours.
#pragma once

#include "handwriting/cleaning/tint.hpp"

namespace hwfast::cleaning {

// The tints of the pens in the writing, the main pen's first; none unless there are several.
// Ink has no tint of its own where it is `covered`, which may be empty (0 x 0).
std::vector<Tint> find_pens(ScanView scan, const Paper& paper, const Bitmap& writing,
                            const Bitmap& covered);

int nearest_pen(const std::vector<Tint>& pens, Tint tint);

}  // namespace hwfast::cleaning
