// Which way a word's strokes run and how they bend. Neither paper has these; both methods add them.
#pragma once

#include <vector>

#include "kernels/contours.hpp"

namespace hwfast {

// Appends 37 numbers for chords of 8 steps along the contours, and 37 for chords of 16:
//   12 headings of a chord, 15 degrees apart, counter-clockwise from level;
//    9 bends from one chord to the next, 30 degrees apart, from 120 inward to 120 outward;
//    8 hollows, then 8 bulges: bends of over 20 degrees, by the way they face, from east.
// Each is the square root of a share of the contour, so that rare and common kinds are about
// equally noisy. Contours shorter than two chords are passed over.
void append_strokes(const Contours& contours, std::vector<float>& table);

}  // namespace hwfast
