// The contours of 8-connected ink as chain codes, in the raster order of their starts.
//
// A contour runs over ink pixels with the ink on its left: counter-clockwise round a component,
// clockwise round a hole. Its last code leads back to its start; a lone pixel has no codes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/bitmap.hpp"

namespace hwfast {

// The step that each code stands for: 0 is east, and codes turn counter-clockwise.
constexpr std::array<Point, 8> chain_steps{
    {{0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}}};

struct Contours {
  std::vector<Point> starts;
  std::vector<std::uint8_t> is_hole;
  // Contour i has the codes from offsets[i] up to offsets[i + 1].
  std::vector<std::int64_t> offsets{0};
  std::vector<std::uint8_t> codes;

  int size() const { return static_cast<int>(starts.size()); }
};

Contours trace_contours(const Bitmap& ink);

}  // namespace hwfast
