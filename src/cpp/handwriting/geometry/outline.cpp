#include "handwriting/geometry/outline.hpp"

#include <algorithm>
#include <cmath>

#include "handwriting/geometry/resampled_contour.hpp"
#include "handwriting/traversal.hpp"
#include "simd/level.hpp"

namespace hwfast {
namespace {

// These four were tuned on every second writer of IAM, KHATT, AHAWP and CEDAR's "and".
// A scale that is measured on so many letters is half believed, but never doubted by more than
// the factor: other resolutions must still work.
constexpr float letters_half_believed = 3, most_doubt = 1.4F;
constexpr float standard_pen = 3;
// The rest of the slant stays in, as a habit of the writer's.
constexpr float slant_removed = 0.75F;

constexpr int fewest_edgels = 4;
// Some 900 letters: what lies farther from the first is left out, which bounds the grids.
constexpr float farthest = 32768;

// Shrinks the scale towards 1, as a limited translation estimator does (Efron and Morris).
float believed_scale(const SkewAndScale& geometry) {
  const float ratio = geometry.letters / letters_half_believed;
  const float doubted = 1 + (geometry.scale - 1) / (1 + ratio * ratio);
  return geometry.scale / std::clamp(doubted, 1 / most_doubt, most_doubt);
}

// Twice the area over the perimeter, as for any long stroke.
float mean_pen_width(const Contours& contours) {
  std::int64_t twice_area = 0, diagonals = 0;
  // The contours are closed, so Green's sum may run through them all from any row.
  int row = 0;
  for (const std::uint8_t code : contours.codes) {
    const Point step = chain_steps[code];
    twice_area += (2 * row + step.row) * step.column;
    row += step.row;
    diagonals += code & 1;
  }
  const double length = 0.948 * std::ssize(contours.codes) + (1.340 - 0.948) * diagonals;
  return std::abs(twice_area) / std::max(length, 1.0);
}

// The shear after which the steep tangents lean neither way, found as by mean shift.
float find_slant(const std::vector<float>& down, const std::vector<float>& along) {
  constexpr int rounds = 4, most_samples = 2000;
  constexpr float overstep = 1.5F, steepest = 1.5F;
  const std::size_t stride = 1 + down.size() / most_samples;
  float lean = 0;
  for (int round = 0; round < rounds; ++round) {
    float across = 0, upright = 1e-9F;
    for (std::size_t i = 0; i < down.size(); i += stride) {
      const float y = down[i], x = along[i] - lean * y;
      const float steepness = y * y / (y * y + x * x + 1e-9F);
      const float weight = steepness * steepness * steepness * y;
      across += weight * x;
      upright += weight * y;
    }
    lean = std::clamp(lean + overstep * across / upright, -steepest, steepest);
  }
  return -lean;
}

struct Tangents {
  std::vector<float> rows, columns, down, along;
};

Tangents resample(const Contours& contours, const SkewAndScale& geometry) {
  Tangents all;
  const std::size_t expected = 1.2F * contours.codes.size() / (geometry.scale * Outline::spacing);
  for (auto* values : {&all.rows, &all.columns, &all.down, &all.along}) values->reserve(expected);
  const auto append = [](const std::vector<float>& points, float start, std::vector<float>& places,
                         std::vector<float>& steps) {
    const std::size_t first = places.size(), last = points.size() - 1;
    places.resize(first + points.size());
    steps.resize(places.size());
    for (std::size_t i = 0; i <= last; ++i) places[first + i] = start + points[i];
    for (std::size_t i = 1; i < last; ++i) steps[first + i] = points[i + 1] - points[i - 1];
    steps[first] = points[1] - points[last];
    steps[first + last] = points[0] - points[last - 1];
  };

  const Deskewing deskew(geometry);
  ResampledContour contour(geometry, Outline::spacing);
  for (int i = 0; i < contours.size(); ++i) {
    contour.follow(contours, i);
    if (contour.size() < fewest_edgels) continue;
    // Measured from the first contour, so that margins change nothing.
    const Point first = contours.starts[0], own = contours.starts[i];
    const Place start = deskew(own.row - first.row, own.column - first.column);
    append(contour.rows, start.row, all.rows, all.down);
    append(contour.columns, start.column, all.columns, all.along);
  }
  return all;
}

}  // namespace

Outline::Outline(const Contours& contours, const SkewAndScale& geometry)
    : skew_(geometry.skew), scale_(believed_scale(geometry)), pen_width_(mean_pen_width(contours)) {
  auto [rows, columns, down, along] = resample(contours, {skew_, scale_});
  const int count = static_cast<int>(rows.size());
  if (count == 0) return;
  slant_ = find_slant(down, along);
  for (auto* values : {&rows, &columns, &down, &along}) values->resize(count + simd::Shapes::slack);
  const float shear = -slant_removed * slant_;
  simd::use<simd::Shapes>().standardise(rows.data(), columns.data(), down.data(), along.data(),
                                        count, (pen_width_ / scale_ - standard_pen) / 2, shear);

  Place least{rows[0], columns[0]}, most = least;
  edgels_.resize(count);
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    if (std::abs(rows[i] - rows[0]) > farthest || std::abs(columns[i] - columns[0]) > farthest) {
      continue;
    }
    edgels_[kept++] = {rows[i], columns[i], down[i]};
    least = {std::min(least.row, rows[i]), std::min(least.column, columns[i])};
    most = {std::max(most.row, rows[i]), std::max(most.column, columns[i])};
  }
  edgels_.resize(kept);
  const Place corner{least.row - margin, least.column - margin};
  for (Edgel& edgel : edgels_) {
    edgel.row -= corner.row;
    edgel.column -= corner.column;
  }
  extent_ = {most.row - corner.row, most.column - corner.column};
  const Place first = Deskewing({skew_, scale_})(contours.starts[0].row, contours.starts[0].column);
  origin_ = {first.row + corner.row, first.column + corner.column + shear * corner.row};
}

Place Outline::on_sheet(Edgel edgel) const {
  const Deskewing back({-skew_, 1 / scale_});
  const float column = edgel.column - slant_removed * slant_ * edgel.row;
  return back(origin_.row + edgel.row, origin_.column + column);
}

}  // namespace hwfast
