// Distances between rows of numbers: exact ones singly, and coarse ones by the thousand.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hwfast::simd {

// Two neighbouring coordinates of a row that was rounded to a grid.
struct alignas(4) CoarsePair {
  std::int16_t first, second;
};

struct Nearest {
  // Coarse distances come for this many rows at once, to panels of this many prototypes. A panel
  // holds the first pair of each of its prototypes, then the second pair of each, and so on.
  static constexpr int block_rows = 4, panel_width = 16;

  // In double precision. Term i goes to the partial sum i % 16, and the sums are folded in halves.
  double (*squared_distance)(const float* a, const float* b, int width);
  // Rounds (row - origin) * factor, and returns the squared length of the result.
  std::int32_t (*round_row)(const float* row, const float* origin, int width, double factor,
                            CoarsePair* out);
  std::int32_t (*dot)(const CoarsePair* a, const CoarsePair* b, int pairs);
  // Writes length - 2 * dot product for each of `block_rows` rows and `count` prototypes, and each
  // row's least. `count` is a multiple of the panel width.
  void (*score_block)(const CoarsePair* const* rows, int pairs, const CoarsePair* panels,
                      const std::int32_t* lengths, std::ptrdiff_t count, std::int32_t* scores,
                      std::int32_t* least);
  // Lists the places of the scores up to `limit`, and returns how many there are.
  int (*select)(const std::int32_t* scores, std::ptrdiff_t count, std::int32_t limit,
                std::int32_t* places);
  // Adds row * sign to the sums, and tells whether that took no rounding.
  bool (*add_row)(const float* row, double sign, int width, double* sums);

  static const Nearest baseline, avx2;
};

}  // namespace hwfast::simd
