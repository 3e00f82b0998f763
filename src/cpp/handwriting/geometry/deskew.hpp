// Takes the skew and the scale out of writing.
#pragma once

#include <cmath>

#include "handwriting/geometry/skew_and_scale.hpp"

namespace hwfast {

// A place between pixels: (0.5, 0.5) is the middle of the first.
struct Place {
  float row, column;
};

// Takes places in the scan to the deskewed page at scale 1.
class Deskewing {
 public:
  explicit Deskewing(const SkewAndScale& geometry)
      : cosine_(1 / (geometry.scale * std::sqrt(1 + geometry.skew * geometry.skew))),
        sine_(geometry.skew * cosine_) {}

  Place operator()(float row, float column) const {
    return {cosine_ * row - sine_ * column, cosine_ * column + sine_ * row};
  }

 private:
  float cosine_, sine_;
};

// The ink deskewed and resampled to scale 1, cut to its extent and a thin margin. It is drawn anew
// from its contours, so no stroke breaks however far it shrinks.
Bitmap deskew_and_rescale(const Contours& contours, const SkewAndScale& geometry);

}  // namespace hwfast
