// Turns one row of bytes into bits and back.
#pragma once

#include <cstdint>

namespace hwfast::simd {

struct Pack {
  // Sets the bit of each byte that lies in [low, high]. Bits past `width` come out clear.
  void (*in_range)(const std::uint8_t* bytes, int width, std::uint8_t low, std::uint8_t high,
                   std::uint64_t* words);
  // Writes 0 or 1 for each of `width` bits.
  void (*unpack)(const std::uint64_t* words, int width, std::uint8_t* bytes);

  static const Pack baseline, avx2;
};

}  // namespace hwfast::simd
