// How the writing lies in the scan, measured from the ink alone: no resolution tag is trusted.
#pragma once

#include <cmath>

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

// Takes places in the scan to the deskewed page at scale 1.
class Deskewing {
 public:
  struct Place {
    float row, column;
  };

  explicit Deskewing(const SkewAndScale& geometry)
      : cosine_(1 / (geometry.scale * std::sqrt(1 + geometry.skew * geometry.skew))),
        sine_(geometry.skew * cosine_) {}

  Place operator()(float row, float column) const {
    return {cosine_ * row - sine_ * column, cosine_ * column + sine_ * row};
  }

 private:
  float cosine_, sine_;
};

// Finds skews of up to 22 degrees either way, and scales from 0.2 to 20.
SkewAndScale measure_skew_and_scale(const Contours& contours);

// The ink deskewed and resampled to scale 1, cut to its extent and a thin margin. It is drawn
// anew from its contours, so no stroke breaks however far it shrinks.
Bitmap deskew_and_rescale(const Contours& contours, const SkewAndScale& geometry);
inline Bitmap deskew_and_rescale(const Bitmap& ink, const SkewAndScale& geometry) {
  return deskew_and_rescale(trace_contours(ink), geometry);
}

}  // namespace hwfast
