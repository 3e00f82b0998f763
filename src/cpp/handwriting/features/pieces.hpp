// A page cut into pieces of a few letters, each with the set of contour shapes that occur in it.
//
// The shapes are those of contour_descriptor.hpp in finer bins. In so little writing, whether a
// shape occurs tells hands apart as well as how often, and a flourish cannot outweigh the letters.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "handwriting/geometry/skew_and_scale.hpp"
#include "handwriting/layout/layout.hpp"

namespace hwfast {

// Line by line, and from the left. A line's pieces hold about equal lengths of contour, and a
// line of less than half a piece has none. There are at most 1024: on a very full page they grow.
struct Pieces {
  std::vector<std::int32_t> lines;
  // A row for each piece, and a column for each hash of a bin.
  Bitmap shapes;
};

// The shape at each point of a page's contours.
class PlacedShapes {
 public:
  PlacedShapes(const Contours& contours, const SkewAndScale& geometry);

  // Straight bands across the whole page stand in for the lines, at a small part of their cost.
  Pieces by_band() const;
  Pieces by_line(const Layout& layout) const;

 private:
  struct Shape {
    // On the deskewed page at scale 1.
    float down, along;
    std::array<std::uint16_t, 2> bins;
  };

  // Each shape's line is below `count`, or -1 for none.
  Pieces cut(std::vector<std::int32_t> lines, int count) const;

  SkewAndScale geometry_;
  std::vector<Shape> shapes_;
  Extents extents_;
};

}  // namespace hwfast
