// Tells a light pen from show-through by cross-sections of a few strokes.
#pragma once

#include "handwriting/cleaning/left_out.hpp"
#include "handwriting/cleaning/paper.hpp"

namespace hwfast::cleaning {

// The darkness of a pen, well below `darkness`, that wrote a good part of the page; 0 if none did.
float find_lighter_pen(GreyView grey, const Paper& paper, int pen, float darkness);

// The darkness of the strokes that were dropped as too light, if they are the writing's own pen
// where it has faded; else 0.
float find_faded_ink(GreyView grey, const Paper& paper, int pen, float darkness,
                     const CleanedPage& page);

// Whether ink of this darkness lies on the other side of the sheet.
bool is_show_through(GreyView grey, const Paper& paper, int pen, float darkness, const Bitmap& ink);

}  // namespace hwfast::cleaning
