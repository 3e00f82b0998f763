// The pixels of a scan, and copies of them that know where they came from.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/bitmap.hpp"

namespace hwfast {

// Luma, and JFIF's two planes of chroma at half its size, rounded up; 128 is no colour.
struct ScanView {
  GreyView grey;
  GreyView blue = {}, red = {};  // Empty (0 x 0) for a grey scan.

  bool has_colour() const { return blue.height > 0; }
};

// Takes (row, column, 1) in one picture to the same place in another, up to a factor. A pixel's
// corners have whole coordinates.
using Homography = std::array<std::array<double, 3>, 3>;
constexpr Homography same_place{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// `first`, and then `second`.
Homography followed_by(const Homography& first, const Homography& second);

struct Plane {
  Plane(int row_count = 0, int column_count = 0)
      : height(row_count), width(column_count), pixels(std::size_t{1} * height * width) {}

  std::uint8_t* row(int y) { return pixels.data() + std::ptrdiff_t{y} * width; }
  GreyView view() const { return {pixels.data(), height, width, width}; }

  int height, width;
  std::vector<std::uint8_t> pixels;
};

struct RedrawnScan {
  Plane grey, blue, red;
  Homography to_source = same_place;

  ScanView view() const { return {grey.view(), blue.view(), red.view()}; }
};

// Clockwise, by 90, 180 or 270 degrees.
RedrawnScan turned(ScanView scan, int degrees);

}  // namespace hwfast
