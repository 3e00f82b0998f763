// All that the descriptors need to know of a page.
#pragma once

#include <utility>

#include "handwriting/cleaning/clean.hpp"
#include "handwriting/geometry/skew_and_scale.hpp"

namespace hwfast {

struct Handwriting : CleanedPage {
  explicit Handwriting(CleanedPage page)
      : CleanedPage(std::move(page)), borders(trace_contours(ink)), pose(measure_pose(borders)) {}

  // Less writing than this says nothing of its writer. Two short words are more.
  bool is_blank() const { return pose.letters < 3; }

  Contours borders;
  Pose pose;
};

}  // namespace hwfast
