// All that the descriptors need to know of a page.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "handwriting/cleaning/clean.hpp"
#include "handwriting/geometry/placement.hpp"
#include "handwriting/geometry/skew_and_scale.hpp"

namespace hwfast {

struct Handwriting : CleanedPage {
  explicit Handwriting(CleanedPage page)
      : CleanedPage(std::move(page)),
        contours(trace_contours(ink)),
        geometry(measure_skew_and_scale(contours)) {}

  // Less writing than this says nothing of its writer. On a page, a letter or two are a tick or a
  // page number; in a cutting or a marked line they are a short word that someone chose.
  bool is_blank() const {
    constexpr int widest_cutting = 500;
    const bool is_chosen = regions || std::min(ink.height(), ink.width()) < widest_cutting;
    return geometry.letters < (is_chosen ? 1 : 3);
  }

  Contours contours;
  SkewAndScale geometry;
  // The text lines, if they were marked. There is then no ink outside them.
  std::optional<Regions> regions;
  // All the above are in the pixels of the upright sheet.
  Placement placement{same_place, ink.height(), ink.width()};
};

// Finds the sheet, turns it upright and cleans it. `otsu` gets that sheet at Otsu's threshold.
// `regions` are in the scan's pixels.
Handwriting find_handwriting(ScanView scan, Bitmap* otsu = nullptr,
                             const std::optional<Regions>& regions = {});

}  // namespace hwfast
