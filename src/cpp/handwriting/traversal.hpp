// Ways through what the kernels give: labelled runs, and contours.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/contours.hpp"
#include "kernels/label.hpp"

namespace hwfast {

// Calls `visit(row, run, component)` in raster order.
template <class Visit>
void for_each_run(const LabelledRuns& labelled, Visit visit) {
  const Runs& runs = labelled.runs;
  for (int y = 0; y < runs.height(); ++y) {
    for (int i = runs.row_starts[y]; i < runs.row_starts[y + 1]; ++i) {
      visit(y, runs.all[i], labelled.component[i]);
    }
  }
}

inline Box joined(const Box& a, const Box& b) {
  return {std::min(a.top, b.top), std::min(a.left, b.left), std::max(a.bottom, b.bottom),
          std::max(a.right, b.right)};
}

// The pixel must be ink.
inline int component_at(const LabelledRuns& labelled, Point pixel) {
  const auto row = labelled.runs.row(pixel.row);
  const auto run = std::ranges::upper_bound(row, pixel.column, {}, &Run::end);
  return labelled.component[labelled.runs.row_starts[pixel.row] + (run - row.begin())];
}

inline std::span<const std::uint8_t> codes_of(const Contours& contours, int contour) {
  const std::uint8_t* codes = contours.codes.data();
  return {codes + contours.offsets[contour], codes + contours.offsets[contour + 1]};
}

inline Point after_step(Point from, std::uint8_t code) {
  return {from.row + chain_steps[code].row, from.column + chain_steps[code].column};
}

// Writes a contour's pixels to the front of `pixels`, which grows if it must.
inline std::span<const Point> list_pixels(const Contours& contours, int contour,
                                          std::vector<Point>& pixels) {
  const auto codes = codes_of(contours, contour);
  pixels.resize(std::max(pixels.size(), codes.size()));
  Point at = contours.starts[contour];
  Point* out = pixels.data();
  for (const std::uint8_t code : codes) {
    *out++ = at;
    at = after_step(at, code);
  }
  return {pixels.data(), codes.size()};
}

}  // namespace hwfast
