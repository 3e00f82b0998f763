// How the writing lies in the scan, measured from the ink alone: no resolution tag is trusted.
#pragma once

#include <cmath>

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

// Takes places in the scan to the level page at scale 1.
class Levelling {
 public:
  struct Place {
    float row, column;
  };

  explicit Levelling(const Pose& pose)
      : cosine_(1 / (pose.scale * std::sqrt(1 + pose.slope * pose.slope))),
        sine_(pose.slope * cosine_) {}

  Place operator()(float row, float column) const {
    return {cosine_ * row - sine_ * column, cosine_ * column + sine_ * row};
  }

 private:
  float cosine_, sine_;
};

// Finds slopes of up to 22 degrees either way, and scales from 0.2 to 20.
Pose measure_pose(const Contours& borders);

// The ink turned level and resampled to scale 1, cut to its extent and a thin margin. It is drawn
// anew from its borders, so no stroke breaks however far it shrinks.
Bitmap standardise(const Contours& borders, const Pose& pose);
inline Bitmap standardise(const Bitmap& ink, const Pose& pose) {
  return standardise(trace_contours(ink), pose);
}

}  // namespace hwfast
