// The two lines between which the small letters of a deskewed word stand.
#pragma once

#include <vector>

#include "kernels/contours.hpp"
#include "kernels/runs.hpp"

namespace hwfast {

// The least-squares line through some peaks or troughs of a word's contour.
struct Baseline {
  float slope = 0, intercept = 0;
  // The points' mean distance from it, and how many they were.
  float scatter = 0;
  int points = 0;

  float row_at(float column) const { return intercept + slope * column; }
};

struct Baselines {
  Baseline upper, lower;
};

// The body of the word is the stretch of rows that cross many strokes. Peaks count in a band
// from the body's middle to half a body above it, and troughs likewise below. A line is level where
// its points span less than two bodies, and is the body's edge with none. `outer` has no contours
// of holes. Rows and columns are as in Place: the lines pass outside the ink.
Baselines fit_baselines(const Runs& ink, const Contours& outer);

}  // namespace hwfast
