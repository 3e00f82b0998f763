// Drops blank paper from a row of grey pixels, so that less is left to count.
#pragma once

#include <cstdint>

namespace hwfast::simd {

struct Sieve {
  // Copies out those of `groups` groups of 8 pixels that are not wholly `paper`; returns how many.
  int (*drop_blank)(const std::uint8_t* pixels, int groups, std::uint8_t paper, std::uint8_t* kept);

  static const Sieve baseline, avx2;
};

}  // namespace hwfast::simd
