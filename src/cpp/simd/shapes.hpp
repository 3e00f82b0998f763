// The arithmetic of local shapes: histograms of directions on a grid, and their sums.
#pragma once

#include <cstdint>

namespace hwfast::simd {

// A point of a contour, and the contour's direction there as a fraction of a circle.
struct Edgel {
  float row, column, direction;
};

// A grid of nodes that hold a weight for each direction. Its rows form a ring.
struct DirectionField {
  static constexpr int directions = 8, rows = 16;

  float* weights;
  int columns;
  // Nodes a pixel.
  float density;
};

struct Shapes {
  // A shape has coordinates on `axes` axes, and a share in each of `parts` letter parts. A unit
  // vector is rounded to the length `unit`.
  static constexpr int axes = 48, parts = 64, unit = 4096;
  // Floats past the end of an array that `standardise` may read and write.
  static constexpr int slack = 8;

  // Takes contour points and their tangents, moves each `inward` into the ink, and shears it by
  // `shear` columns a row. `down` becomes the direction.
  void (*standardise)(float* rows, float* columns, float* down, const float* along, int count,
                      float inward, float shear);
  // Shares each edgel among its four nearest nodes and two nearest directions.
  void (*splat)(DirectionField field, const Edgel* first, const Edgel* last);
  // Clears the nodes that `splat` changed.
  void (*erase)(DirectionField field, const Edgel* first, const Edgel* last);
  // The histogram of 3 x 3 or 4 x 4 cells, two nodes apart, round a node. Writes the root of each
  // bin's share, which makes a unit vector.
  void (*root_histogram)(DirectionField field, int row, int column, int cells, std::int16_t* roots);
  // Scales a projection to length 1, and writes it both as floats and rounded.
  void (*normalise)(const std::int32_t* projection, float* coordinates, std::int16_t* rounded);
  // Shares a shape among the parts whose scores are under the limit, by the quadweight kernel:
  // much like a Gaussian, but with no exponential. The shares sum to 1.
  void (*share_out)(const std::int32_t* scores, std::int32_t limit, float* shares);
  // For `count` shapes, adds each one's coordinates to each part's row of `sums`, by its share.
  void (*add_weighted)(const float* coordinates, const float* shares, int count, float* sums);

  static const Shapes baseline, avx2;
};

}  // namespace hwfast::simd
