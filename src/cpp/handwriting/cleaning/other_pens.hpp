// Takes pens of other colours out of the ink, and mends the strokes that they cross.
#pragma once

#include "handwriting/cleaning/pens.hpp"

namespace hwfast::cleaning {

// Returns what was erased. `covered` and `pens` are those of `find_pens`; `pen` is the strokes'
// width.
Bitmap erase_other_pens(Bitmap& ink, ScanView scan, const Paper& paper, const Bitmap& covered,
                        const std::vector<Tint>& pens, int pen);

}  // namespace hwfast::cleaning
