// How the writing lies in the scan, measured from the ink alone: no resolution tag is trusted.
#pragma once

#include "kernels/contours.hpp"

namespace hwfast {

struct Pose {
  // Rows that a line of writing falls for each column: positive runs downhill to the right.
  float slope = 0;
  // Size of the writing: 1 for an ordinary hand at 300 dpi, 2 for the same hand at 600.
  float scale = 1;
  // How much writing there is, in about the ink of one letter.
  float letters = 0;
};

Pose measure_pose(const Contours& borders);

// The ink turned level and resampled to scale 1.
Bitmap standardise(const Bitmap& ink, const Pose& pose);

}  // namespace hwfast
