// Distances to paper, in one sweep down the rows and one up, over the words that hold ink.
#pragma once

#include <cstdint>

#include "kernels/image.hpp"

namespace hwfast::simd {

// More than any distance in an image of fewer than 2^31 pixels, with room to spare in 16 bits.
constexpr std::int16_t out_of_reach = 30000;

struct DistanceRoom {
  static constexpr int margin = 128;

  // Zeroed rows, 64 pixels for each word, with a zeroed margin on both sides.
  std::int16_t* rows[3];
  // 64 pixels for each word with ink. The sweep down fills it and the sweep up empties it.
  std::int16_t* stack;
};

// Chessboard distance with `diagonal` steps, and cityblock without.
struct Chamfer {
  void (*distances)(ImageView<const std::uint64_t> ink, bool diagonal, DistanceRoom room,
                    ImageView<float> out);
  void (*maxima)(ImageView<const std::uint64_t> ink, bool diagonal, DistanceRoom room,
                 ImageView<std::int32_t> out);

  static const Chamfer baseline, avx2;
};

struct Euclidean {
  // Finishes a row that has very thick ink, given each pixel's distance within its column.
  using ThickRow = void (*)(const std::int16_t* vertical, int width, float* out);

  void (*distances)(ImageView<const std::uint64_t> ink, DistanceRoom room, ThickRow thick_row,
                    ImageView<float> out);

  static const Euclidean baseline, avx2;
};

}  // namespace hwfast::simd
