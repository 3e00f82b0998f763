// A contour made ready for simd::Chords: evenly spaced, smoothed, and repeated past its end.
#pragma once

#include <algorithm>
#include <vector>

#include "handwriting/geometry/resampled_contour.hpp"
#include "simd/chords.hpp"
#include "simd/level.hpp"

namespace hwfast {

// One object serves contour after contour, and keeps its memory.
class SmoothedContour {
 public:
  // Pixels between points at scale 1: closer ones would add time and nothing else.
  static constexpr float spacing = 2.5F;

  SmoothedContour(const SkewAndScale& geometry, int longest_reach)
      : points_(geometry, spacing), repeated_(4 * longest_reach) {}

  // Gives the number of points, or 0 for dust.
  int follow(const Contours& contours, int contour) {
    constexpr int fewest_points = 5;
    points_.follow(contours, contour);
    const int count = points_.size();
    if (count < fewest_points) return 0;
    repeat_and_smooth(points_.rows, count);
    repeat_and_smooth(points_.columns, count);
    scratch_.resize(std::max<std::size_t>(scratch_.size(), 5 * (count + simd::Chords::slack)));
    return count;
  }

  // Measured from the contour's start.
  const float* rows() const { return points_.rows.data(); }
  const float* columns() const { return points_.columns.data(); }
  float* scratch() { return scratch_.data(); }

 private:
  void repeat_and_smooth(std::vector<float>& points, int count) const {
    const int needed = count + repeated_;
    points.resize(count + simd::Chords::slack);
    for (int i = count; i < needed + 2; ++i) points[i] = points[i - count];
    chords_.smooth(points.data(), needed, points.data());
  }

  const simd::Chords& chords_ = simd::use<simd::Chords>();
  ResampledContour points_;
  int repeated_;
  std::vector<float> scratch_;
};

}  // namespace hwfast
