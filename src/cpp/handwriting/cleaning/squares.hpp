// Takes the grid of squared paper out of the grey pixels, before any threshold.
//
// In a photograph its lines are bent, and fade in and out of a threshold, so they cannot be
// followed as rules. But ink and grid each take their share of the light: dividing by the grid's
// share leaves a stroke that crosses or follows a line as it would be on plain paper.
#pragma once

#include <optional>

#include "handwriting/cleaning/left_out.hpp"
#include "handwriting/scan.hpp"

namespace hwfast::cleaning {

struct Unsquared {
  void add_lines_to_removed(CleanedPage& page) const;

  Plane grey;
  Bitmap lines;
};

// Nothing if the paper is not squared.
std::optional<Unsquared> erase_squares(GreyView grey, bool light_ink);

}  // namespace hwfast::cleaning
