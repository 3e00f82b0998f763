// One word drawn by itself, for the methods that measure words.
#pragma once

#include <span>

#include "handwriting/geometry/deskew.hpp"
#include "handwriting/layout/words.hpp"

namespace hwfast {

// The runs, which must be in raster order, deskewed and brought to scale 1.
Bitmap draw_word(std::span<const PlacedRun> runs, const SkewAndScale& geometry);

// The tight box of the ink; all zero where there is none.
Box ink_box(const Bitmap& ink);

// Nothing is finer than a pixel, so a missing part counts as one.
inline float ratio(float a, float b) { return a / std::max(b, 1.F); }

struct Segment {
  Place from, to;
};

// Moves segments from the picture that `draw_word` gave to the scan that the runs came from.
void move_to_scan(std::span<Segment> segments, std::span<const PlacedRun> runs,
                  const SkewAndScale& geometry);

}  // namespace hwfast
