// A border as evenly spaced points on the level page at scale 1.
#pragma once

#include <vector>

#include "handwriting/geometry/skew_and_scale.hpp"

namespace hwfast {

// One object serves border after border, and keeps its memory.
class Outline {
 public:
  // Points come about `spacing` pixels apart, so that a whole number of them closes the border.
  Outline(const Pose& pose, float spacing);

  // Takes the points of one border: at least one.
  void follow(const Contours& borders, int border);

  int size() const { return static_cast<int>(rows.size()); }

  // Measured from the border's start, so that they keep their precision on the largest pages.
  std::vector<float> rows, columns;

 private:
  Levelling level_;
  float scan_spacing_;
  std::vector<Point> pixels_;
  std::vector<std::int64_t> lengths_;
};

}  // namespace hwfast
