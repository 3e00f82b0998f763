#include "handwriting/geometry/outline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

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
// Some 24,000 letters: the rest is left out, which bounds the memory that noise can take.
constexpr std::size_t most_edgels = 1 << 21;

// Shrinks the scale towards 1, as a limited translation estimator does (Efron and Morris).
float believed_scale(const SkewAndScale& geometry) {
  const float ratio = geometry.letters / letters_half_believed;
  const float doubted = 1 + (geometry.scale - 1) / (1 + ratio * ratio);
  return geometry.scale / std::clamp(doubted, 1 / most_doubt, most_doubt);
}

// A run of chain codes: where it ends, and Green's sum along it.
template <class Number>
struct Path {
  Number rows, columns, twice_area, diagonals;

  constexpr void extend(const Path<std::int8_t>& next) {
    twice_area += next.twice_area + 2 * rows * next.columns;
    rows += next.rows;
    columns += next.columns;
    diagonals += next.diagonals;
  }

  constexpr void extend(int code) {
    const std::int8_t down = chain_steps[code].row, along = chain_steps[code].column;
    extend({down, along, static_cast<std::int8_t>(down * along), down != 0 && along != 0});
  }
};

// Every path of three codes, by the octal number that they spell.
constexpr auto short_paths = [] {
  std::array<Path<std::int8_t>, 512> paths{};
  for (int codes = 0; codes < 512; ++codes) {
    for (const int code : {codes / 64, codes / 8 % 8, codes % 8}) paths[codes].extend(code);
  }
  return paths;
}();

// Twice the area over the perimeter, as for any long stroke.
float mean_pen_width(std::span<const std::uint8_t> codes) {
  // The contours are closed, so one path may run through them all.
  Path<std::int64_t> path{};
  std::size_t i = 0;
  for (; i + 3 <= codes.size(); i += 3) {
    path.extend(short_paths[(codes[i] * 8 + codes[i + 1]) * 8 + codes[i + 2]]);
  }
  for (; i < codes.size(); ++i) path.extend(codes[i]);
  const double length = 0.948 * std::ssize(codes) + (1.340 - 0.948) * path.diagonals;
  return std::abs(path.twice_area) / std::max(length, 1.0);
}

// The shear after which the steep tangents lean neither way, found as by mean shift.
float find_slant(const std::vector<float>& down, const std::vector<float>& along) {
  constexpr int rounds = 4, most_samples = 3000;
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
  for (auto* values : {&all.rows, &all.columns, &all.down, &all.along}) {
    values->reserve(std::min(expected, most_edgels) + simd::Shapes::slack);
  }
  const auto append = [](std::span<const float> points, float start, std::vector<float>& places,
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
  for (int i = 0; i < contours.size() && all.rows.size() + fewest_edgels <= most_edgels; ++i) {
    contour.follow(contours, i);
    if (contour.size() < fewest_edgels) continue;
    const std::size_t count = std::min(contour.rows.size(), most_edgels - all.rows.size());
    // Measured from the first contour, so that margins change nothing.
    const Point first = contours.starts[0], own = contours.starts[i];
    const Place start = deskew(own.row - first.row, own.column - first.column);
    append({contour.rows.data(), count}, start.row, all.rows, all.down);
    append({contour.columns.data(), count}, start.column, all.columns, all.along);
  }
  return all;
}

// The range of the values, as far as it lies near the first.
simd::Range near_range(const std::vector<float>& values, int count) {
  const simd::Range all = simd::use<simd::Shapes>().range(values.data(), count);
  return {std::max(all.least, values[0] - farthest), std::min(all.most, values[0] + farthest)};
}

}  // namespace

Outline::Outline(const Contours& contours, const SkewAndScale& geometry)
    : skew_(geometry.skew),
      scale_(believed_scale(geometry)),
      pen_width_(mean_pen_width(contours.codes)) {
  auto [rows, columns, down, along] = resample(contours, {skew_, scale_});
  const int count = static_cast<int>(rows.size());
  if (count == 0) return;
  slant_ = find_slant(down, along);
  for (auto* values : {&rows, &columns, &down, &along}) values->resize(count + simd::Shapes::slack);
  const float shear = -slant_removed * slant_;
  simd::use<simd::Shapes>().standardise(rows.data(), columns.data(), down.data(), along.data(),
                                        count, (pen_width_ / scale_ - standard_pen) / 2, shear);

  const auto [top, bottom] = near_range(rows, count);
  const auto [left, right] = near_range(columns, count);
  const Place corner{top - margin, left - margin};
  edgels_.resize(count);
  Edgel* kept = edgels_.data();
  for (int i = 0; i < count; ++i) {
    if (rows[i] < top || rows[i] > bottom || columns[i] < left || columns[i] > right) continue;
    *kept++ = {rows[i] - corner.row, columns[i] - corner.column, down[i]};
  }
  edgels_.resize(kept - edgels_.data());
  extent_ = {bottom - corner.row, right - corner.column};
  const Place first = Deskewing({skew_, scale_})(contours.starts[0].row, contours.starts[0].column);
  origin_ = {first.row + corner.row, first.column + corner.column + shear * corner.row};
}

Place Outline::on_sheet(Edgel edgel) const {
  const Deskewing back({-skew_, 1 / scale_});
  const float column = edgel.column - slant_removed * slant_ * edgel.row;
  return back(origin_.row + edgel.row, origin_.column + column);
}

}  // namespace hwfast
