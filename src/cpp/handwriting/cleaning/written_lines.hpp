// Finds the lines that are surely writing, at any size and slope and whichever way the page lies.
#pragma once

#include <vector>

#include "handwriting/cleaning/line_structure.hpp"
#include "handwriting/cleaning/strokes.hpp"

namespace hwfast::cleaning {

// The usual height of a letter or word, across the lines.
int letter_height(const InkComponents& page, bool is_sideways);

// The reading of the page with the most ink in clear lines. `first` is kept if it has enough.
LineStructure search_lines(const InkComponents& page, LineStructure first);

// A texture has stretches that pass for lines. So this forgets each block of lines in which too
// little is both clear and drawn with a pen, and tells whether any is left.
bool confirm_lines(LineStructure& lines, const InkComponents& page,
                   std::span<const Stroke> strokes);

// A page with this share of its crossings in clear lines is a page of writing. Most have twice
// as much, and hardly a picture has half.
constexpr float ample_share = 0.3F;

}  // namespace hwfast::cleaning
