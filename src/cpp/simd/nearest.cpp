#include "simd/nearest.hpp"

#include "simd/vector.hpp"

namespace hwfast::simd {
namespace {

using Doubles = double __attribute__((vector_size(vector_bytes)));

Doubles load_widened(const float* from) {
#if defined(__AVX2__)
  return _mm256_cvtps_pd(_mm_loadu_ps(from));
#else
  return Doubles{from[0], from[1]};
#endif
}

I32s lesser(I32s a, I32s b) { return a < b ? a : b; }

double squared_distance(const float* a, const float* b, int width) {
  constexpr int partial_sums = 16, step = lanes<Doubles>, vectors = partial_sums / step;
  Doubles sums[vectors] = {};
  const auto add = [&](int vector, int at) {
    const Doubles gap = load_widened(a + at) - load_widened(b + at);
    sums[vector] += gap * gap;
  };
  int at = 0;
  for (; at + partial_sums <= width; at += partial_sums) {
    for (int vector = 0; vector < vectors; ++vector) add(vector, at + vector * step);
  }
#pragma GCC unroll 8
  for (int vector = 0; vector < vectors; ++vector, at += step) {
    if (at + step <= width) {
      add(vector, at);
    } else if (at < width) {
      Doubles gap{};
      for (int i = 0; i < step; ++i) gap[i] = at + i < width ? double{a[at + i]} - b[at + i] : 0;
      sums[vector] += gap * gap;
    }
  }
#pragma GCC unroll 4
  for (int half = vectors / 2; half > 0; half /= 2) {
    for (int vector = 0; vector < half; ++vector) sums[vector] += sums[vector + half];
  }
  Doubles last = sums[0];
  for (int half = step / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) last[i] += last[i + half];
  }
  return last[0];
}

std::int32_t round_row(const float* row, const float* origin, int width, double factor,
                       CoarsePair* out) {
  auto* coordinates = reinterpret_cast<std::int16_t*>(out);
  std::int32_t length = 0;
  for (int i = 0; i < width; ++i) {
    // Made positive first, since the conversion rounds towards zero.
    const int rounded = static_cast<int>((double{row[i]} - origin[i]) * factor + 32768.5) - 32768;
    coordinates[i] = static_cast<std::int16_t>(rounded);
    length += rounded * rounded;
  }
  return length;
}

std::int32_t dot(const CoarsePair* a, const CoarsePair* b, int pairs) {
  constexpr int step = lanes<I32s>;
  I32s sums{};
  int pair = 0;
#pragma GCC unroll 4
  for (; pair + step <= pairs; pair += step) {
    sums += dot_pairs(load<I32s>(a + pair), load<I32s>(b + pair));
  }
  std::int32_t sum = 0;
  for (int i = 0; i < step; ++i) sum += sums[i];
  for (; pair < pairs; ++pair)
    sum += a[pair].first * b[pair].first + a[pair].second * b[pair].second;
  return sum;
}

void score_block(const CoarsePair* const* rows, int pairs, const CoarsePair* panels,
                 const std::int32_t* lengths, std::ptrdiff_t count, std::int32_t* scores,
                 std::int32_t* least) {
  constexpr int height = Nearest::block_rows, panel_width = Nearest::panel_width;
  constexpr int step = lanes<I32s>;
  I32s lowest[height];
  for (I32s& lane : lowest) lane = I32s{} + INT32_MAX;
  for (std::ptrdiff_t first = 0; first < count; first += 2 * step) {
    const CoarsePair* column = panels + (first - first % panel_width) * pairs + first % panel_width;
    I32s left[height] = {}, right[height] = {};
    for (int pair = 0; pair < pairs; ++pair, column += panel_width) {
      const auto left_pairs = load<I32s>(column), right_pairs = load<I32s>(column + step);
      for (int row = 0; row < height; ++row) {
        const I32s own = I32s{} + load<std::int32_t>(rows[row] + pair);
        left[row] += dot_pairs(own, left_pairs);
        right[row] += dot_pairs(own, right_pairs);
      }
    }
#pragma GCC unroll 4
    for (int row = 0; row < height; ++row) {
      const I32s left_scores = load<I32s>(lengths + first) - 2 * left[row];
      const I32s right_scores = load<I32s>(lengths + first + step) - 2 * right[row];
      store(scores + row * count + first, left_scores);
      store(scores + row * count + first + step, right_scores);
      lowest[row] = lesser(lowest[row], lesser(left_scores, right_scores));
    }
  }
  for (int row = 0; row < height; ++row) {
    std::int32_t score = INT32_MAX;
    for (int i = 0; i < step; ++i) score = lowest[row][i] < score ? lowest[row][i] : score;
    least[row] = score;
  }
}

int select(const std::int32_t* scores, std::ptrdiff_t count, std::int32_t limit,
           std::int32_t* places) {
  constexpr int step = lanes<I32s>;
  int found = 0;
  for (int first = 0; first < count; first += 2 * step) {
    const auto left = reinterpret_cast<I8s>(load<I32s>(scores + first) <= limit);
    const auto right = reinterpret_cast<I8s>(load<I32s>(scores + first + step) <= limit);
    if (bits_of(left | right) == 0) continue;
    const std::uint64_t bytes = bits_of(left) | std::uint64_t{bits_of(right)} << vector_bytes;
    for (std::uint64_t bits = bytes & 0x1111111111111111; bits != 0; bits &= bits - 1) {
      places[found++] = first + __builtin_ctzll(bits) / 4;
    }
  }
  return found;
}

bool add_row(const float* row, double sign, int width, double* sums) {
  std::int64_t rounded = 0;
  for (int i = 0; i < width; ++i) {
    const double before = sums[i], term = row[i] * sign, after = before + term;
    rounded |= after - before != term ? -1 : 0;
    rounded |= after - term != before ? -1 : 0;
    sums[i] = after;
  }
  return rounded == 0;
}

}  // namespace

const Nearest Nearest::HWFAST_LEVEL{simd::squared_distance, simd::round_row, simd::dot,
                                    simd::score_block,      simd::select,    simd::add_row};

}  // namespace hwfast::simd
