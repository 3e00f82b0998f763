// Draws a large image from few bytes, so that a fuzzer can reach what only pages reach.
#pragma once

#include <cstddef>
#include <vector>

#include "choices.hpp"

namespace fuzz {

// Its memory ends with its last pixel, so that a sanitizer sees any read beyond.
struct Image {
  int height, width;
  std::ptrdiff_t stride;
  std::vector<std::uint8_t> bytes;

  std::uint8_t* first_row() { return bytes.data() + (stride < 0 ? (1 - height) * stride : 0); }
};

// Blocks, rules, rows of letters, specks and raw bytes on paper.
Image draw_image(Choices& choose, int longest_side, std::uint8_t paper);

}  // namespace fuzz
