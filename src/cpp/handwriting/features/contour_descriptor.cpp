#include "handwriting/features/contour_descriptor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "handwriting/features/smoothed_contour.hpp"
#include "handwriting/traversal.hpp"
#include "simd/chords.hpp"
#include "simd/level.hpp"

namespace hwfast {
namespace {

using simd::Chords;
using simd::ChordShape;

// Short chords see how strokes curve and end; long ones see parts of letters.
constexpr std::array<ChordShape, 2> shapes{{{2, 5, 0.12F}, {5, 6, 0.25F}}};
constexpr int quarters = 4;

constexpr int cubed(int n) { return n * n * n; }
constexpr int bins_of(ChordShape shape) { return Chords::direction_bins * cubed(shape.turn_bins); }
static_assert(bins_of(shapes[0]) + bins_of(shapes[1]) == contour_values);

using Values = std::vector<float>;

class ShapeCounter {
 public:
  explicit ShapeCounter(const SkewAndScale& geometry) : contour_(geometry, shapes.back().reach) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      cells_[i].resize(Chords::direction_bins * cubed(shapes[i].turn_bins - 1) * Chords::corners);
    }
  }

  void add(const Contours& contours, int contour) {
    const int count = contour_.follow(contours, contour);
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if (count < 2 * shapes[i].reach) continue;
      chords_.count_shapes(contour_.rows(), contour_.columns(), count, shapes[i],
                           contour_.scratch(), cells_[i].data());
    }
  }

  // The counts since the last call.
  Values take() {
    Values counts(contour_values);
    float* bins = counts.data();
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      share_out(cells_[i].data(), shapes[i].turn_bins, bins);
      std::ranges::fill(cells_[i], 0);
      bins += bins_of(shapes[i]);
    }
    return counts;
  }

 private:
  // Adds the corners of each cell to their bins. Directions wrap round; turns do not.
  static void share_out(const float* cells, int turns, float* bins) {
    const int last = turns - 1;
    for (int direction = 0; direction < Chords::direction_bins; ++direction) {
      const std::array directions{direction, (direction + 1) % Chords::direction_bins};
      for (int first = 0; first < last; ++first) {
        for (int second = 0; second < last; ++second, cells += last * Chords::corners) {
#pragma GCC unroll 8
          for (int corner = 0; corner < Chords::corners; corner += 2) {
            const int plane = directions[corner >> 3] * turns + first + (corner >> 2 & 1);
            float* row = bins + (plane * turns + second + (corner >> 1 & 1)) * turns;
            float carried = 0;
            for (int third = 0; third < last; ++third) {
              const float* pair = cells + third * Chords::corners + corner;
              row[third] += carried + pair[0];
              carried = pair[1];
            }
            row[last] += carried;
          }
        }
      }
    }
  }

  const Chords& chords_ = simd::use<Chords>();
  SmoothedContour contour_;
  std::array<Values, shapes.size()> cells_;
};

Values sum(Values a, const Values& b) {
  for (int i = 0; i < contour_values; ++i) a[i] += b[i];
  return a;
}

// The root evens out the noise of common and rare shapes. The half keeps it from making much of
// the empty bins of a short text.
Values rooted(Values counts) {
  float* first = counts.data();
  for (const ChordShape shape : shapes) {
    const std::span bins(first, bins_of(shape));
    const float per_mean =
        bins.size() / std::max(std::accumulate(bins.begin(), bins.end(), 0.F), 1.F);
    for (float& bin : bins) bin = std::sqrt(bin * per_mean + 0.5F);
    first += bins.size();
  }
  return counts;
}

void write_difference(const Values& counts, const Values& other_counts,
                      std::uint8_t* __restrict bytes) {
  const Values one = rooted(counts), other = rooted(other_counts);
  const auto four_bits = [&](int i) {
    const float units = (one[i] - other[i]) / (2 * contour_difference_unit);
    const float step = std::sqrt(std::abs(units) + 4) - 1.5F;
    return 8 + std::clamp(static_cast<int>(std::copysign(step, units)), -7, 7);
  };
  constexpr int half = contour_values / 2;
  for (int i = 0; i < half; ++i) bytes[i] = four_bits(i) | four_bits(half + i) << 4;
}

}  // namespace

std::vector<std::uint8_t> describe_contours(const Contours& contours,
                                            const SkewAndScale& geometry) {
  // Quarters lie side by side: from the top, a single line would part into tall and short letters.
  std::vector<int> order(contours.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return std::pair(contours.starts[i].column, i); });

  ShapeCounter counter(geometry);
  std::array<Values, quarters> parts;
  auto next = order.begin();
  std::int64_t done = 0;
  for (int part = 0; part < quarters; ++part) {
    // A contour belongs to the quarter that holds its middle.
    for (; next != order.end(); ++next) {
      const std::int64_t length = std::ssize(codes_of(contours, *next));
      if (done + length / 2 > contours.offsets.back() * (part + 1) / quarters) break;
      counter.add(contours, *next);
      done += length;
    }
    parts[part] = counter.take();
  }

  const Values left = sum(parts[0], parts[1]), right = sum(parts[2], parts[3]);
  const Values page = rooted(sum(left, right));
  std::vector<std::uint8_t> description(contour_description_size());
  std::ranges::transform(page, description.begin(),
                         [](float value) { return std::min(255.F, value / contour_unit + 0.5F); });
  std::uint8_t* differences = description.data() + contour_values;
  write_difference(left, right, differences);
  write_difference(parts[0], parts[1], differences + contour_values / 2);
  write_difference(parts[2], parts[3], differences + contour_values);
  return description;
}

}  // namespace hwfast
