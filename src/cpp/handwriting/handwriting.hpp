// All that the descriptors need to know of a page.
#pragma once

#include <utility>

#include "handwriting/cleaning/clean.hpp"
#include "handwriting/geometry/skew_and_scale.hpp"

namespace hwfast {

struct Handwriting : CleanedPage {
  explicit Handwriting(CleanedPage page)
      : CleanedPage(std::move(page)),
        contours(trace_contours(ink)),
        geometry(measure_skew_and_scale(contours)) {}

  // Less writing than this says nothing of its writer. Two short words are more.
  bool is_blank() const { return geometry.letters < 3; }

  Contours contours;
  SkewAndScale geometry;
};

}  // namespace hwfast
