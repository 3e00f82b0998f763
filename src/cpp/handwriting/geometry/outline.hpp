// The contours of a page as evenly spaced edgels, in a standard form: deskewed, at scale 1, with
// one width of pen, and with most of the slant taken out.
#pragma once

#include <vector>

#include "handwriting/geometry/deskew.hpp"
#include "simd/shapes.hpp"

namespace hwfast {

using simd::Edgel;

class Outline {
 public:
  // Pixels between edgels, and the least that lie between an edgel and the top or left edge.
  static constexpr float spacing = 2.5F, margin = 48;

  Outline(const Contours& contours, const SkewAndScale& geometry);

  // In order along each contour. Dust has none.
  const std::vector<Edgel>& edgels() const { return edgels_; }
  // No edgel lies beyond this.
  Place extent() const { return extent_; }

  // Where an edgel lies on the sheet, to within the change of pen. A pixel's middle is its index.
  Place on_sheet(Edgel edgel) const;
  // The sheet's pixels for each of ours.
  float scale() const { return scale_; }
  // As the writing had them: columns that a stroke leans right for each row that it rises above its
  // line, and the width of the pen in the sheet's pixels.
  float slant() const { return slant_; }
  float pen_width() const { return pen_width_; }

 private:
  std::vector<Edgel> edgels_;
  Place origin_{}, extent_{};
  float skew_, scale_, slant_ = 0, pen_width_;
};

}  // namespace hwfast
