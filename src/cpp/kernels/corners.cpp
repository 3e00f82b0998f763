#include "kernels/corners.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "kernels/arguments.hpp"
#include "simd/facet.hpp"
#include "simd/level.hpp"

namespace hwfast {
namespace {

constexpr int window = 9;

// For each row of a window, the sums of 1, x and x * x over its ink, in 16 bits each.
constexpr auto row_moments = [] {
  std::array<Word, 1 << window> moments{};
  for (Word bits = 1; bits < moments.size(); ++bits) {
    const Word x = std::countr_zero(bits);
    moments[bits] = moments[bits & (bits - 1)] + (1 | x << 16 | x * x << 32);
  }
  return moments;
}();

// Whether the window's ink has a variance of at most 2/5 across its main direction. A straight
// line two pixels thick has 1/3.
bool is_straight(const Bitmap& ink, int row, int column) {
  const int top = row - window / 2, left = column - window / 2;
  Word plain = 0, by_y = 0, by_y_squared = 0;
  for (int y = std::max(0, -top); y < std::min(window, ink.height() - top); ++y) {
    const Word moments = row_moments[bits_at(ink.row(top + y), left) % row_moments.size()];
    plain += moments;
    by_y += moments * y;
    by_y_squared += moments * y * y;
  }
  const auto field = [](Word sums, int i) -> std::int64_t { return sums >> 16 * i & 0xffff; };
  const std::int64_t n = field(plain, 0), x = field(plain, 1), y = field(by_y, 0);
  // The covariance matrix less 2/5 on its diagonal, times 5 * n * n.
  const std::int64_t xx = 5 * (n * field(plain, 2) - x * x) - 2 * n * n;
  const std::int64_t yy = 5 * (n * field(by_y_squared, 0) - y * y) - 2 * n * n;
  const std::int64_t xy = 5 * (n * field(by_y, 1) - x * y);
  return xx <= 0 || xx * yy <= xy * xy;
}

}  // namespace

Bitmap facet_corners(const Bitmap& ink, double threshold) {
  if (!std::isfinite(threshold) || threshold < 0) {
    refuse("threshold", "be finite and not negative", text_of(threshold));
  }
  // No edge turns this fast, and a float can hold it.
  constexpr double beyond_any_turn = 1000;
  Bitmap corners(ink.height(), ink.width());
  std::vector<std::int16_t> room(4 * (ink.words_per_row() + 2) * word_bits);
  simd::use<simd::Facet>().sharp_turns(ink.view(), std::min(threshold, beyond_any_turn),
                                       room.data(), corners.row(0));
  for (int y = 0; y < ink.height(); ++y) {
    for (int i = 0; i < ink.words_per_row(); ++i) {
      for (Word turns = corners.row(y)[i]; turns != 0; turns &= turns - 1) {
        const int x = i * word_bits + std::countr_zero(turns);
        if (is_straight(ink, y, x)) corners.fill(y, x, x + 1, false);
      }
    }
  }
  return corners;
}

}  // namespace hwfast
