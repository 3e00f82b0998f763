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

// The cells of the coarse picture.
struct CoarseGrid {
  float strip_width, band_height;
  int strips, bands;
  // The distance from line to line, or what it might be if there is but one.
  float pitch;

  int strip_of(const PlacedRun& run) const { return static_cast<int>(run.along / strip_width); }
  int band_of(const PlacedRun& run) const { return static_cast<int>(run.down / band_height); }
};

struct CoarseInk : CoarseGrid {
  // Ink in each cell, band after band.
  std::vector<float> cells;

  // Empty strips end each band, so that a blur along all cells does not run on into the next band.
  int stride() const { return strips + 6; }
  float at(int band, int strip) const {
    return band < 0 || band >= bands ? 0 : cells[band * stride() + strip];
  }
  bool is_peak(int band, int strip) const {
    return at(band, strip) > at(band - 1, strip) && at(band, strip) >= at(band + 1, strip);
  }
};

// `ink` must not be empty.
CoarseInk coarsen(const DeskewedInk& ink);

struct Ridges : CoarseGrid {
  std::vector<Ridge> all;

  // For each cell, band after band, the ridge that passes nearest in its strip.
  std::vector<int> nearest_by_cell() const;
};

// Gives at least one ridge.
Ridges trace_ridges(CoarseInk density);

}  // namespace hwfast
