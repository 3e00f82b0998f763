// Turns rows of bytes into bits and back, and copies and counts bits.
#pragma once

#include <cstdint>

#include "kernels/image.hpp"

namespace hwfast::simd {

struct Pack {
  // Sets the bit of each byte that lies in [low, high]. Bits past `width` come out clear.
  void (*in_range)(const std::uint8_t* bytes, int width, std::uint8_t low, std::uint8_t high,
                   std::uint64_t* words);
  // Writes 1 for each byte below `limit` and 0 for the rest, without going through bits.
  void (*below)(const std::uint8_t* bytes, int width, std::uint8_t limit, std::uint8_t* out);
  // Writes 0 or 1 for each of `width` bits.
  void (*unpack)(const std::uint64_t* words, int width, std::uint8_t* bytes);
  // Copies `width` bits, from bit `first` on, to the start of `to`. Reads one word further.
  void (*copy)(const std::uint64_t* from, int first, int width, std::uint64_t* to);
  // The set bits in a box that is at least one column wide.
  std::int64_t (*count)(ImageView<const std::uint64_t> ink, Box box);

  static const Pack baseline, avx2;
};

}  // namespace hwfast::simd
