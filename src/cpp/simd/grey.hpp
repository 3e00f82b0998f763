// Turns a decoder's pixels into upright planes of luma and chroma.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hwfast::simd {

// What a pixel's bytes are. Each but YCbCr has the value of their number.
enum class Samples : std::uint8_t { grey_alpha = 2, rgb, rgba, ycbcr };

struct Grey {
  // Writes the pixels' BT.601 luma, and JFIF's planes Cb and Cr at half the size, rounded up.
  // Where a pixel is transparent, `backdrop` shows through. Returns whether there is any colour.
  bool (*split)(const std::uint8_t* pixels, int height, int width, Samples samples,
                std::uint8_t backdrop, std::uint8_t* grey, std::uint8_t* chroma);
  // Writes the rows of `from` as the columns of `to`. Strides are in bytes, of either sign.
  void (*transpose)(const std::uint8_t* from, std::ptrdiff_t from_stride, int height, int width,
                    std::uint8_t* to, std::ptrdiff_t to_stride);

  static const Grey baseline, avx2;
};

}  // namespace hwfast::simd
