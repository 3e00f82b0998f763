// The smoothing, the facet fit and the two tests on it that kernels/corners.hpp describes.
#pragma once

#include <cstdint>

#include "kernels/image.hpp"

namespace hwfast::simd {

struct Facet {
  // Sets the pixels that pass in `turns`, a clear bitmap laid out like `ink`. `room` is four zeroed
  // rows, each of 64 numbers for every word of a row and for two words more.
  void (*sharp_turns)(ImageView<const std::uint64_t> ink, float threshold, std::int16_t* room,
                      std::uint64_t* turns);

  static const Facet baseline, avx2;
};

}  // namespace hwfast::simd
