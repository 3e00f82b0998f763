// The middles of the lines of writing, found as ridges in a blurred, coarse picture of the ink.
//
// A ridge is followed from strip to strip, so lines may bend, and slope each in their own way.
#pragma once

#include <vector>

#include "handwriting/layout/deskewed_ink.hpp"

namespace hwfast {

struct Ridge {
  // How far down it runs in each strip of the page. Past its own strips it goes on level.
  std::vector<float> down;
  int first_strip, last_strip;
};

struct Ridges {
  std::vector<Ridge> all;
  // Sides of a cell of the coarse picture.
  float strip_width, band_height;
  int strips, bands;
  // The distance from line to line, or what it might be if there is but one.
  float pitch;

  int strip_of(const PlacedRun& run) const { return static_cast<int>(run.along / strip_width); }
  int band_of(const PlacedRun& run) const { return static_cast<int>(run.down / band_height); }
  // For each cell, band after band, the ridge that passes nearest in its strip.
  std::vector<int> nearest_by_cell() const;
};

// Gives at least one ridge. `ink` must not be empty.
Ridges trace_ridges(const DeskewedInk& ink);

}  // namespace hwfast
