// How the writing lies in the scan, measured from the ink alone: no resolution tag is trusted.
#pragma once

#include "kernels/contours.hpp"

namespace hwfast {

struct SkewAndScale {
  // Rows that a line of writing falls for each column: positive runs downhill to the right.
  float skew = 0;
  // Size of the writing: 1 for an ordinary hand at 300 dpi, 2 for the same hand at 600.
  float scale = 1;
  // How much writing there is, in about the ink of one letter.
  float letters = 0;
};

// Finds skews of up to 22 degrees either way, and scales from 0.2 to 20.
SkewAndScale measure_skew_and_scale(const Contours& contours);

}  // namespace hwfast
