// The runs of a page, placed on axes that follow its lines. No pixel is resampled.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/bitmap.hpp"

namespace hwfast {

// An interval that grows to hold what it is given.
struct Extent {
  float low = std::numeric_limits<float>::max(), high = std::numeric_limits<float>::lowest();

  void cover(float from, float to) { low = std::min(low, from), high = std::max(high, to); }
  void cover(const Extent& other) { cover(other.low, other.high); }
  bool empty() const { return high < low; }
  float size() const { return high - low; }
  float middle() const { return (low + high) / 2; }
};

// A run of ink: the columns [begin, end) of a row of the scan.
struct PlacedRun {
  std::int32_t row, begin, end;
  std::int32_t component;
  // Where its middle lies along the lines and down across them, from the ink's first corner.
  float along, down;

  int length() const { return end - begin; }
  Box box() const { return {row, begin, row + 1, end}; }
};

struct Extents {
  Extent along, down;
};

struct DeskewedInk {
  // In raster order.
  std::vector<PlacedRun> runs;
  // Of each component.
  std::vector<Extents> extents;
  float width = 0, height = 0;
  // The height of a typical component, which is the unit of all other lengths.
  float letter_height = 0;

  float pen_width = 0;

  int components() const { return static_cast<int>(extents.size()); }
};

// `skew` is the rows that a line falls for each column.
DeskewedInk deskew_ink(const Bitmap& ink, float skew);

// Some of its runs, as ink with a corner, components and a letter height of its own.
DeskewedInk part_of(const DeskewedInk& ink, std::vector<PlacedRun> runs);

}  // namespace hwfast
