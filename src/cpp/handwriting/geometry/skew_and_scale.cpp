#include "handwriting/geometry/skew_and_scale.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <span>
#include "handwriting/traversal.hpp"

namespace hwfast {
namespace {

// An ordinary letter at 300 dpi, in pixels: its size as measured here, and the length of its
// contour.
constexpr float ordinary_size = 36, ordinary_contour = 220;
constexpr float least_scale = 0.2F, greatest_scale = 20;
constexpr float steepest_skew = 0.4F;
// Shorter contours are dust at any resolution.
constexpr int shortest_contour = 8;
// Size and skew settle long before every contour pixel has been looked at.
constexpr std::int64_t samples_a_page = 2000;

// Chords from sampled contour pixels to those 2, 3, 4, 6, 8... steps on.
class Straightness {
 public:
  void add(std::span<const Point> contour, std::int64_t from) {
    const std::int64_t length = std::ssize(contour);
    for (int i = 0; i < count; ++i) {
      std::int64_t to = from + steps(i);
      if (to >= length) to -= length;
      if (to >= length) break;  // Round a small contour, so long a chord is next to nothing.
      spans_[i] += std::max(std::abs(contour[to].row - contour[from].row),
                            std::abs(contour[to].column - contour[from].column));
    }
    ++samples_;
  }

  // The length of contour over which a chord falls to 0.6 of the path: about one bend of a letter.
  double bend_length() const {
    constexpr double bent = 0.6;
    double before = 1;
    for (int i = 0; i < count; ++i) {
      const double now = static_cast<double>(spans_[i]) / (samples_ * steps(i));
      if (now < bent) {
        const double shorter = i > 0 ? steps(i - 1) : 1;
        return shorter * std::pow(steps(i) / shorter, (before - bent) / (before - now));
      }
      before = now;
    }
    return steps(count - 1);
  }

 private:
  static constexpr int count = 18;
  static constexpr int steps(int i) { return (2 + i % 2) << (i / 2); }

  std::array<std::int64_t, count> spans_{};
  std::int64_t samples_ = 0;
};

// Counts of the unbroken rises and falls of the contours, by height.
class StrokeHeights {
 public:
  void add(std::span<const Point> contour) {
    // Where a contour turns cannot be predicted, so each row is written down,
    // and kept only if the contour turns there.
    turns_.resize(std::max(turns_.size(), contour.size() + 2));
    std::size_t count = 1;
    int heading = 0;
    turns_[0] = contour[0].row;
    for (std::size_t i = 1; i < contour.size(); ++i) {
      const int step = contour[i].row - contour[i - 1].row;
      turns_[count] = contour[i - 1].row;
      count += step * heading < 0 ? 1 : 0;
      heading = step + (heading & ((step & 1) - 1));  // A level step keeps the heading.
    }
    turns_[count] = contour[0].row;
    for (std::size_t i = 0; i < count; ++i) {
      ++counts_[std::min<std::size_t>(std::abs(turns_[i + 1] - turns_[i]), counts_.size() - 1)];
    }
  }

  // Tall strokes weigh most, since the pen's width and the scanner's noise change them least.
  double typical(double tallest) const {
    double weights = 0, logs = 0;
    for (int height = 1; height < std::min<double>(tallest, counts_.size() - 1); ++height) {
      const double weight = static_cast<double>(counts_[height]) * height * height;
      if (weight == 0) continue;
      weights += weight;
      logs += weight * std::log(height);
    }
    return weights > 0 ? std::exp(logs / weights) : 1;
  }

 private:
  std::vector<int> turns_;
  std::vector<int> counts_ = std::vector<int>(4096);
};

// The skew along which the sampled points pile up into the sharpest bands.
float find_skew(std::span<const Point> points, float size) {
  const auto columns = std::ranges::minmax(points, {}, &Point::column);
  const auto rows = std::ranges::minmax(points, {}, &Point::row);
  const int left = columns.min.column, top = rows.min.row;
  const float width = columns.max.column - left + 1.F;
  const float bands_a_row = 3 / size, spare = steepest_skew * width * 2;
  std::vector<float> bands((rows.max.row - top + 2 * spare) * bands_a_row + 3);
  const auto sharpness = [&](float skew) {
    std::ranges::fill(bands, 0);
    for (const Point point : points) {
      const float row = point.row - top + spare - skew * (point.column - left);
      const int band = static_cast<int>(row * bands_a_row);
      const float share = row * bands_a_row - band;
      bands[band] += 1 - share;
      bands[band + 1] += share;
    }
    return std::inner_product(bands.begin(), bands.end(), bands.begin(), 0.F);
  };

  float best = 0, best_sharpness = sharpness(0);
  const auto consider = [&](float skew) {
    if (const float now = sharpness(skew); now > best_sharpness) {
      best = skew;
      best_sharpness = now;
    }
  };
  // A step moves the end of a line by about one letter, so that no peak is stepped over.
  float step = std::clamp(size / width, 0.005F, 0.05F);
  for (int i = 1; i * step <= steepest_skew; ++i) {
    consider(i * step);
    consider(-i * step);
  }
  for (int halving = 0; halving < 3; ++halving) {
    step /= 2;
    const float centre = best;
    consider(centre + step);
    consider(centre - step);
  }
  // The shapes of a few letters say more about themselves than about the line.
  const float shortness = 8 * size / width;
  return best / (1 + shortness * shortness * shortness * shortness);
}

}  // namespace

SkewAndScale measure_skew_and_scale(const Contours& contours) {
  Straightness straightness;
  StrokeHeights heights;
  std::vector<Point> room, samples;
  const std::int64_t stride = 1 + std::ssize(contours.codes) / samples_a_page;
  std::int64_t next_sample = 0, total_length = 0;
  for (int contour = 0; contour < contours.size(); ++contour) {
    const auto codes = codes_of(contours, contour);
    const std::int64_t length = std::ssize(codes);
    if (length < shortest_contour) continue;
    total_length += length;
    const auto pixels = list_pixels(contours, contour, room);
    heights.add(pixels);
    for (; next_sample < length; next_sample += stride) {
      straightness.add(pixels, next_sample);
      samples.push_back(pixels[next_sample]);
    }
    next_sample -= length;
  }
  if (samples.empty()) return {};

  // Two measures of size err in different ways, so their mean is steadier than either. Strokes
  // far taller than a bend are lines or flourishes.
  const double bend = straightness.bend_length();
  const float size = std::sqrt(bend * heights.typical(6 * bend));
  const float scale = std::clamp(size / ordinary_size, least_scale, greatest_scale);
  return {find_skew(samples, scale * ordinary_size), scale,
          total_length / (scale * ordinary_contour)};
}

}  // namespace hwfast
