// The line and word finder of Dey's dissertation. `find_layout` is right far more often.
//
// Both routines close the ink with a rectangle two loop widths long and half of one high.
#pragma once

#include "handwriting/layout/words.hpp"

namespace hwfast {

// The most closed components that any one column meets.
int count_lines_by_column(const Bitmap& ink);

// Each closed component is divided wherever the ink itself leaves more than a loop width of columns
// blank. A part taller than the mean line is then divided in two, at the emptiest row of its middle
// half. Words come in the raster order of their components, and hold all of the ink.
Words find_words_by_closing(const Bitmap& ink);

}  // namespace hwfast
