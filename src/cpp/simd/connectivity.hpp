// Yokoi's connectivity number for a vector of words at a time.
#pragma once

#include <cstdint>

#include "kernels/image.hpp"

namespace hwfast::simd {

struct Yokoi {
  void (*numbers)(ImageView<const std::uint64_t> ink, bool eight, ImageView<std::int8_t> out);
  // Fills six bitmaps laid out like `ink`, one for each number.
  void (*masks)(ImageView<const std::uint64_t> ink, bool eight, std::uint64_t* const* masks);

  static const Yokoi baseline, avx2;
};

}  // namespace hwfast::simd
