#include "handwriting/geometry/placement.hpp"

#include <algorithm>
#include <cmath>

namespace hwfast {
namespace {

Vertex moved(const Homography& h, double row, double column) {
  const double depth = h[2][0] * row + h[2][1] * column + h[2][2];
  return {(h[0][0] * row + h[0][1] * column + h[0][2]) / depth,
          (h[1][0] * row + h[1][1] * column + h[1][2]) / depth};
}

// The adjugate, since a factor makes no difference.
Homography inverse(const Homography& h) {
  Homography back{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const int a = (j + 1) % 3, b = (j + 2) % 3, c = (i + 1) % 3, d = (i + 2) % 3;
      back[i][j] = h[a][c] * h[b][d] - h[a][d] * h[b][c];
    }
  }
  return back;
}

// Each pixel takes the one that its centre falls in.
Bitmap warped(const Bitmap& source, const Homography& to_source, int height, int width) {
  if (to_source == same_place && source.height() == height && source.width() == width) {
    return source;
  }
  Bitmap warp(height, width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const auto [row, column] = moved(to_source, y + 0.5, x + 0.5);
      const bool is_inside =
          row >= 0 && row < source.height() && column >= 0 && column < source.width();
      if (is_inside && source.at(static_cast<int>(row), static_cast<int>(column))) {
        warp.fill(y, x, x + 1);
      }
    }
  }
  return warp;
}

// Also for a value that is no number.
int within(double value, int size) {
  return value > 0 ? static_cast<int>(std::min<double>(value, size)) : 0;
}

}  // namespace

std::vector<Box> Placement::in_scan(std::vector<Box> boxes) const {
  for (Box& box : boxes) {
    Box round{scan_height, scan_width, 0, 0};
    for (const int y : {box.top, box.bottom}) {
      for (const int x : {box.left, box.right}) {
        const auto [row, column] = moved(to_scan, y, x);
        round.top = std::min(round.top, within(std::floor(row), scan_height - 1));
        round.left = std::min(round.left, within(std::floor(column), scan_width - 1));
        round.bottom = std::max({round.bottom, round.top + 1, within(std::ceil(row), scan_height)});
        round.right =
            std::max({round.right, round.left + 1, within(std::ceil(column), scan_width)});
      }
    }
    box = round;
  }
  return boxes;
}

Bitmap Placement::in_scan(const Bitmap& on_sheet) const {
  return warped(on_sheet, inverse(to_scan), scan_height, scan_width);
}

Regions Placement::on_sheet(Regions in_scan) const {
  const Homography to_sheet = inverse(to_scan);
  for (Polygon& polygon : in_scan) {
    for (Vertex& corner : polygon) corner = moved(to_sheet, corner.row, corner.column);
  }
  return in_scan;
}

Bitmap Placement::on_sheet(const Bitmap& in_scan, int height, int width) const {
  return warped(in_scan, to_scan, height, width);
}

}  // namespace hwfast
