#include "handwriting/geometry/resampled_contour.hpp"

#include <algorithm>
#include <cmath>
#include "handwriting/traversal.hpp"

namespace hwfast {
namespace {

// Lengths count 1024ths of a pixel. These two, for straight and diagonal steps, measure a digital
// curve of any direction without bias (Kulpa's weights, 0.948 and 1.340).
constexpr int pixel = 1024, straight = 971, diagonal = 1372;

}  // namespace

ResampledContour::ResampledContour(const SkewAndScale& geometry, float spacing)
    : deskew_(geometry), scan_spacing_(spacing * geometry.scale) {}

void ResampledContour::follow(const Contours& contours, int contour) {
  const auto codes = codes_of(contours, contour);
  const std::int64_t steps = std::ssize(codes);
  if (steps == 0) {
    rows.assign(1, 0);
    columns.assign(1, 0);
    return;
  }

  pixels_.resize(steps + 1);
  lengths_.resize(steps + 3);
  Point at{0, 0};
  std::int64_t length = 0;
  for (std::int64_t i = 0; i < steps; ++i) {
    at = after_step(at, codes[i]);
    length += straight + (codes[i] & 1) * (diagonal - straight);
    pixels_[i + 1] = at;
    lengths_[i + 1] = length;
  }
  lengths_[steps + 1] = lengths_[steps + 2] = length;

  const auto count = std::max<std::int64_t>(1, std::llround(length / (scan_spacing_ * pixel)));
  const std::int64_t fine_spacing = (length << 16) / count;
  rows.resize(count);
  columns.resize(count);
  std::int64_t i = 0;
  for (std::int64_t point = 0; point < count; ++point) {
    const std::int64_t along = point * fine_spacing >> 16;
    // The usual few steps are counted, not branched on: their number cannot be predicted.
    do {
      i += (lengths_[i + 1] <= along) + (lengths_[i + 2] <= along) + (lengths_[i + 3] <= along);
    } while (lengths_[i + 1] <= along);
    const float share = static_cast<float>(along - lengths_[i]) / (lengths_[i + 1] - lengths_[i]);
    const float row = pixels_[i].row + share * chain_steps[codes[i]].row;
    const float column = pixels_[i].column + share * chain_steps[codes[i]].column;
    const Place place = deskew_(row, column);
    rows[point] = place.row;
    columns[point] = place.column;
  }
}

}  // namespace hwfast
