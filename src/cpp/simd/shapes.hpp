// The arithmetic of local shapes: histograms of directions on a grid, and their sums.
#pragma once

#include <cstdint>

namespace hwfast::simd {

// A point of a contour, and the contour's direction there as a fraction of a circle.
struct Edgel {
  float row, column, direction;
};

struct Range {
  float least, most;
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
  // A shape's shares sum to about `whole`. A batch of shapes can be summed in 32 bits.
  static constexpr int whole = 16384, batch = 30;
  static_assert(std::int64_t{batch} * whole * unit <= INT32_MAX);
  // Floats past the end of an array that `standardise` may read and write.
  static constexpr int slack = 8;

  // Takes contour points and their tangents, moves each `inward` into the ink, and shears it by
  // `shear` columns a row. `down` becomes the direction.
  void (*standardise)(float* rows, float* columns, float* down, const float* along, int count,
                      float inward, float shear);
  // Of at least one value.
  Range (*range)(const float* values, int count);
  // Shares each edgel among its four nearest nodes and two nearest directions.
  void (*splat)(DirectionField field, const Edgel* first, const Edgel* last);
  // Clears the nodes that `splat` changed.
  void (*erase)(DirectionField field, const Edgel* first, const Edgel* last);
  // The histogram of 3 x 3 or 4 x 4 cells, two nodes apart, round a node. Writes the root of each
  // bin's share, which makes a unit vector.
  void (*root_histogram)(DirectionField field, int row, int column, int cells, std::int16_t* roots);
  // Scales a projection to the length `unit`.
  void (*normalise)(const std::int32_t* projection, std::int16_t* coordinates);
  // Shares a shape among the parts whose scores are under the limit, by the quadweight kernel:
  // much like a Gaussian, but with no exponential.
  void (*share_out)(const std::int32_t* scores, std::int32_t limit, std::int16_t* shares);
  // For an even count of shapes, adds each one's coordinates times its share in a part to that
  // part's row of `sums`, and the share itself to the part's mass.
  void (*add_weighted)(const std::int16_t* coordinates, const std::int16_t* shares, int count,
                       float* sums, std::int32_t* masses);

  static const Shapes baseline, avx2;
};

}  // namespace hwfast::simd
