// Slides a rectangle over rows of bits.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hwfast::simd {

// How much of the rectangle must be ink.
enum class Needs { any, all };

struct Morphology {
  // Replaces each bit by a test of the rectangle whose top left corner it is, where that lies
  // within the rows or the `margin` words after them. Touches a margin and 8 words more.
  void (*slide)(Needs needs, std::uint64_t* words, int rows, std::ptrdiff_t stride, int margin,
                int height, int width);

  static const Morphology baseline, avx2;
};

}  // namespace hwfast::simd
