// Views of pixels that somebody else owns, and the shapes found in them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hwfast {

struct Point {
  std::int32_t row, column;
};

// Half-open: the bottom row and the right column lie outside.
struct Box {
  std::int32_t top, left, bottom, right;

  int height() const { return bottom - top; }
  int width() const { return right - left; }
};

// Pixels of a row lie side by side; rows lie `stride` pixels apart.
template <class Pixel>
struct ImageView {
  Pixel* pixels;
  int height, width;
  std::ptrdiff_t stride;

  Pixel* row(int y) const { return pixels + y * stride; }
};

using GreyView = ImageView<const std::uint8_t>;
// One sample or prototype a row, with no gaps between rows.
using Table = ImageView<const float>;

}  // namespace hwfast
