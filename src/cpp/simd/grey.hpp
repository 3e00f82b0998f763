// Turns a decoder's pixels into upright grey ones.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hwfast::simd {

struct Grey {
  // Writes the BT.601 luma of `count` pixels of 2 (grey, alpha), 3 (RGB) or 4 (RGBA) channels.
  // Where a pixel is transparent, `backdrop` shows through.
  void (*luma)(const std::uint8_t* pixels, std::size_t count, int channels, std::uint8_t backdrop,
               std::uint8_t* grey);
  // Writes the rows of `from` as the columns of `to`. Strides are in bytes, of either sign.
  void (*transpose)(const std::uint8_t* from, std::ptrdiff_t from_stride, int height, int width,
                    std::uint8_t* to, std::ptrdiff_t to_stride);

  static const Grey baseline, avx2;
};

}  // namespace hwfast::simd
