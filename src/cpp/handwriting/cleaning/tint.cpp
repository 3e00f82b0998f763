#include "handwriting/cleaning/tint.hpp"

#include <algorithm>

#include "simd/tones.hpp"

namespace hwfast::cleaning {
namespace {

using simd::cell_side;

template <int side>
float mean_of(GreyView image, int top, int left) {
  int sum = 0;
  for (int y = top; y < top + side; ++y) {
    for (int x = left; x < left + side; ++x) sum += image.row(y)[x];
  }
  return static_cast<float>(sum) / (side * side);
}

// Of a square of the chroma's pixels, moved into the scan if need be.
template <int side>
Rgb mean_colour(ScanView scan, int top, int left) {
  top = std::clamp(top, 0, scan.grey.height / 2 - side);
  left = std::clamp(left, 0, scan.grey.width / 2 - side);
  return to_rgb(mean_of<2 * side>(scan.grey, 2 * top, 2 * left),
                mean_of<side>(scan.blue, top, left), mean_of<side>(scan.red, top, left));
}

}  // namespace

std::optional<Rgb> paper_colour(ScanView scan, const Paper& paper, Point pixel) {
  constexpr int reach = 4, half_cell = cell_side / 2;
  const int row = pixel.row / cell_side, column = pixel.column / cell_side;
  const int level = paper.level.row(row)[column];
  // A stroke's colour bleeds into the cells beside it, so those count too.
  int least = 3 * 255;
  std::optional<Point> barest;
  for (int y = std::max(1, row - reach); y < std::min(paper.depth.rows - 1, row + reach + 1);
       y += 2) {
    const std::uint8_t *above = paper.depth.row(y - 1), *here = paper.depth.row(y),
                       *below = paper.depth.row(y + 1);
    for (int x = std::max(1, column - reach);
         x < std::min(paper.depth.columns - 1, column + reach + 1); x += 2) {
      const int ink = 4 * here[x] + here[x - 1] + here[x + 1] + above[x] + below[x] +
                      4 * std::abs(paper.level.row(y)[x] - level);
      if (ink >= least) continue;
      least = ink;
      barest = {y, x};
    }
  }
  if (!barest) return std::nullopt;
  return mean_colour<half_cell>(scan, barest->row * half_cell, barest->column * half_cell);
}

template <int side>
std::optional<Tint> measure_tint(ScanView scan, Point pixel, const Rgb& paper) {
  // Ink changes from blue through black to brown as it thins and ages, so warmth says less.
  constexpr float warmth_weight = 0.45F, magenta_weight = 0.41F, least_taken = 0.08F;
  const auto [red, green, blue] = absorbed(
      mean_colour<side>(scan, pixel.row / 2 - side / 2, pixel.column / 2 - side / 2), paper);
  const float taken = std::abs(red) + std::abs(green) + std::abs(blue);
  if (taken < least_taken) return std::nullopt;
  return Tint{warmth_weight * (blue - red) / taken,
              magenta_weight * (2 * green - red - blue) / taken};
}

template std::optional<Tint> measure_tint<wide_window>(ScanView, Point, const Rgb&);
template std::optional<Tint> measure_tint<narrow_window>(ScanView, Point, const Rgb&);

}  // namespace hwfast::cleaning
