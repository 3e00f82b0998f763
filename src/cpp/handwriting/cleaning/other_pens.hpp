// Takes pens of other colours out of the ink, and mends the strokes that they cross.
#pragma once

#include "handwriting/cleaning/left_out.hpp"
#include "handwriting/cleaning/pens.hpp"

namespace hwfast::cleaning {

// A marker's ring or cross joins the words that it touches into one wide, sparse component, which
// goes as a picture or a border. Gives the ink of `unruled` that was removed in the boxes of such
// components; empty (0 x 0) if there are none.
Bitmap find_struck_writing(const CleanedPage& page, const Bitmap& unruled);

// Returns what was erased. `covered` and `pens` are those of `find_pens`; `pen` is the strokes'
// width.
Bitmap erase_other_pens(Bitmap& ink, ScanView scan, const Paper& paper, const Bitmap& covered,
                        const std::vector<Tint>& pens, int pen);

}  // namespace hwfast::cleaning
