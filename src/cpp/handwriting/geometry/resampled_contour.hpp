// A contour as evenly spaced points on the deskewed page at scale 1.
#pragma once

#include <vector>

#include "handwriting/geometry/deskew.hpp"

namespace hwfast {

// One object serves contour after contour, and keeps its memory.
class ResampledContour {
 public:
  // Points come about `spacing` pixels apart, so that a whole number of them closes the contour.
  ResampledContour(const SkewAndScale& geometry, float spacing);

  // Takes the points of one contour: at least one.
  void follow(const Contours& contours, int contour);

  int size() const { return static_cast<int>(rows.size()); }

  // Measured from the contour's start, so that they keep their precision on the largest pages.
  std::vector<float> rows, columns;

 private:
  Deskewing deskew_;
  float scan_spacing_;
  std::vector<Point> pixels_;
  std::vector<std::int64_t> lengths_;
};

}  // namespace hwfast
