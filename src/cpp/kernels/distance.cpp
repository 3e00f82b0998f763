#include "kernels/distance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "kernels/arguments.hpp"
#include "simd/distance.hpp"
#include "simd/level.hpp"

namespace hwfast {
namespace {

constexpr std::array<std::string_view, 3> metric_names{"euclidean", "chessboard", "cityblock"};

[[noreturn]] void refuse_metric(std::string_view given) {
  refuse("metric", "be chessboard or cityblock, or for a distance transform euclidean", given);
}

// Owns the memory of a simd::DistanceRoom.
class Room {
 public:
  explicit Room(const Bitmap& ink)
      : row_size_(ink.words_per_row() * word_bits + simd::DistanceRoom::margin),
        rows_(simd::DistanceRoom::margin + 3 * row_size_),
        stack_(std::make_unique_for_overwrite<std::int16_t[]>(
            word_bits * std::ranges::count_if(ink.row(0), ink.row(ink.height()),
                                              [](Word word) { return word != 0; }))) {}

  simd::DistanceRoom view() {
    std::int16_t* first = rows_.data() + simd::DistanceRoom::margin;
    return {{first, first + row_size_, first + 2 * row_size_}, stack_.get()};
  }

 private:
  std::ptrdiff_t row_size_;
  std::vector<std::int16_t> rows_;
  std::unique_ptr<std::int16_t[]> stack_;
};

// Euclidean distances along one row, in time linear in its length however thick the ink is: the
// lower envelope of a parabola for each column (Felzenszwalb and Huttenlocher, 2012).
void envelope_row(const std::int16_t* vertical, int width, float* out) {
  struct Parabola {
    std::int64_t column, offset;  // At x it has the value x * x - 2 * x * column + offset.
  };
  std::vector<Parabola> lowest(width + 2);
  std::ptrdiff_t last = -1;
  for (std::int64_t x = -1; x <= width; ++x) {
    // Paper beyond other paper is nearest to no ink.
    if ((vertical[x - 1] | vertical[x] | vertical[x + 1]) == 0) continue;
    const Parabola next{x, x * x + vertical[x] * vertical[x]};
    for (; last > 0; --last) {
      const Parabola &a = lowest[last - 1], &b = lowest[last];
      // The envelope is a lower convex hull of the points (column, offset). Taking the same
      // slope from both sides keeps the products within 64 bits.
      const std::int64_t before = b.column - a.column, after = next.column - b.column;
      if ((b.offset - a.offset - 2 * b.column * before) * after <
          (next.offset - b.offset - 2 * b.column * after) * before) {
        break;
      }
    }
    lowest[++last] = next;
  }
  std::ptrdiff_t nearest = 0;
  for (std::int64_t x = 0; x < width; ++x) {
    const auto squared = [&](std::ptrdiff_t i) {
      return x * (x - 2 * lowest[i].column) + lowest[i].offset;
    };
    while (nearest < last && squared(nearest + 1) <= squared(nearest)) ++nearest;
    out[x] = vertical[x] == 0 ? 0 : std::sqrt(static_cast<double>(squared(nearest)));
  }
}

}  // namespace

Metric metric_of(int number) {
  if (number < 0 || number >= std::ssize(metric_names)) refuse_metric(text_of(number));
  return static_cast<Metric>(number);
}

Metric metric_of(std::string_view name) {
  const auto found = std::ranges::find(metric_names, name);
  if (found == metric_names.end()) refuse_metric(name);
  return static_cast<Metric>(found - metric_names.begin());
}

void distance_transform(const Bitmap& ink, Metric metric, ImageView<float> out) {
  if (ink.width() == 0) return;
  Room room(ink);
  if (metric == Metric::euclidean) {
    simd::use<simd::Euclidean>().distances(ink.view(), room.view(), envelope_row, out);
  } else {
    simd::use<simd::Chamfer>().distances(ink.view(), metric == Metric::chessboard, room.view(),
                                         out);
  }
}

void medial_axis(const Bitmap& ink, Metric metric, ImageView<std::int32_t> out) {
  if (metric == Metric::euclidean) {
    refuse("metric", "be chessboard or cityblock for the medial axis", "euclidean");
  }
  if (ink.width() == 0) return;
  Room room(ink);
  simd::use<simd::Chamfer>().maxima(ink.view(), metric == Metric::chessboard, room.view(), out);
}

}  // namespace hwfast
