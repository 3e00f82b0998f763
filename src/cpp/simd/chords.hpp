// Counts the shapes that four chords in a row make along a closed contour.
#pragma once

#include <cstdint>

namespace hwfast::simd {

struct ChordShape {
  // Points that each chord spans.
  int reach;
  // Bins for each of the three turns between the chords.
  int turn_bins;
  // Turns up to about this fraction of a circle get the finer bins.
  float gentle_turn;
};

struct Chords {
  static constexpr int direction_bins = 12;
  // A shape falls in a cell between bins, and is shared among the cell's corners.
  static constexpr int corners = 16;
  // Floats past the end of a contour that the routines may read and write.
  static constexpr int slack = 64;

  // to[i] = (from[i] + 2 from[i + 1] + from[i + 2]) / 4.
  void (*smooth)(const float* from, int count, float* to);

  // Adds the shapes that start at each of `count` points to `cells`, which is indexed by the third
  // chord's direction, the three turns (turn_bins - 1 cells each), and the corner. A corner's bits,
  // from the highest, say which of those four takes the next bin. The contour must repeat for
  // 4 * reach points; `scratch` holds 5 * (count + slack) floats.
  void (*count_shapes)(const float* rows, const float* columns, int count, ChordShape shape,
                       float* scratch, float* cells);

  // Gives each of those shapes its nearest bin, which is indexed like a cell but has no corners.
  // `bins` holds count + slack.
  void (*nearest_bins)(const float* rows, const float* columns, int count, ChordShape shape,
                       float* scratch, std::int32_t* bins);

  static const Chords baseline, avx2;
};

}  // namespace hwfast::simd
