#include "simd/facet.hpp"

#include "simd/bits.hpp"

namespace hwfast::simd {
namespace {

constexpr int taps = 7;
constexpr std::int8_t binomial[taps] = {1, 6, 15, 20, 15, 6, 1};

// Smooths row y, from -1 to the height, wherever a facet round some ink pixel will read it.
void smooth_row(BitView ink, int y, std::int16_t* columns, std::int16_t* smooth) {
  const Word* rows[taps];
  for (int tap = 0; tap < taps; ++tap) {
    const int source = y + tap - taps / 2;
    rows[tap] = row_of(ink, source >= 0 && source < ink.height ? source : -1);
  }
  const int words = words_for(ink.width);
  std::memset(columns, 0, 64 * words * sizeof *columns);
  for (int i = 0; i < words; ++i) {
    Word any = 0;
    for (const Word* row : rows) any |= row[i];
    if (any == 0) continue;
    std::int8_t sums[64];
    for (int x = 0; x < 64; x += vector_bytes) {
      I8s sum{};
      for (int tap = 0; tap < taps; ++tap) sum += byte_mask(rows[tap][i] >> x) & binomial[tap];
      store(sums + x, sum);
    }
    for (int x = 0; x < 64; ++x) columns[64 * i + x] = static_cast<std::uint8_t>(sums[x]);
  }
  for (int i = 0, x = -1; i < words; ++i) {
    if ((rows[taps / 2 - 1][i] | rows[taps / 2][i] | rows[taps / 2 + 1][i]) == 0) continue;
    for (x = x > 64 * i - 1 ? x : 64 * i - 1; x <= 64 * i + 64; x += lanes<I16s>) {
      const auto pair = [&](int aside) {
        return load<I16s>(columns + x - aside) + load<I16s>(columns + x + aside);
      };
      store(smooth + x, pair(3) + pair(2) * binomial[1] + pair(1) * binomial[2] +
                            load<I16s>(columns + x) * binomial[3]);
    }
  }
}

// The even or the odd lanes.
template <bool odd>
inline Floats floats_of(I16s numbers) {
  const auto pairs = reinterpret_cast<U32s>(numbers);
  return __builtin_convertvector(reinterpret_cast<I32s>(odd ? pairs : pairs << 16) >> 16, Floats);
}

// The first derivatives are 8 times too large, and the rest 4 times.
struct Derivatives {
  I16s height, x, y, xx, xy, yy;
};

inline Derivatives fit(const std::int16_t* above, const std::int16_t* at,
                       const std::int16_t* below) {
  const I16s nw = load<I16s>(above - 1), n = load<I16s>(above), ne = load<I16s>(above + 1);
  const I16s w = load<I16s>(at - 1), centre = load<I16s>(at), e = load<I16s>(at + 1);
  const I16s sw = load<I16s>(below - 1), s = load<I16s>(below), se = load<I16s>(below + 1);
  const I16s west = nw + 2 * w + sw, east = ne + 2 * e + se;
  const I16s north = nw + 2 * n + ne, south = sw + 2 * s + se;
  const I16s upright = n + 2 * centre + s, level = w + 2 * centre + e;
  return {n + e + s + w,     east - west,
          south - north,     (west - upright) + (east - upright),
          nw - ne - sw + se, (north - level) + (south - level)};
}

template <bool odd>
inline I32s turns_sharply(const Derivatives& facet, float threshold) {
  const Floats x = floats_of<odd>(facet.x), y = floats_of<odd>(facet.y);
  const Floats height = floats_of<odd>(facet.height);
  const Floats squared_slope = x * x + y * y;
  const Floats turn = 4 * (x * x * floats_of<odd>(facet.yy) + y * y * floats_of<odd>(facet.xx) -
                           2 * x * y * floats_of<odd>(facet.xy));
  return (4 * squared_slope >= height * height) &
         (turn * turn > threshold * threshold * squared_slope * squared_slope * squared_slope);
}

void sharp_turns(BitView ink, float threshold, std::int16_t* room, Word* turns) {
  const int words = words_for(ink.width);
  const auto room_row = [&](int i) { return room + 64 * (i * (words + 2) + 1); };
  const auto smooth = [&](int y) { return room_row((y + 3) % 3); };
  for (int y = -1; y < 1; ++y) smooth_row(ink, y, room_row(3), smooth(y));
  for (int y = 0; y < ink.height; ++y) {
    smooth_row(ink, y + 1, room_row(3), smooth(y + 1));
    const std::int16_t *above = smooth(y - 1), *row = smooth(y), *below = smooth(y + 1);
    for (int i = 0; i < words; ++i) {
      const Word word = row_of(ink, y)[i];
      Word sharp = 0;
      for (Word waiting = word; waiting != 0;) {
        const int first = __builtin_ctzll(waiting), x = 64 * i + first;
        waiting &= ~Word{0} << lanes<I16s> << first;
        const Derivatives facet = fit(above + x, row + x, below + x);
        const I32s both = (turns_sharply<false>(facet, threshold) & 0xffff) |
                          (turns_sharply<true>(facet, threshold) & ~0xffff);
        sharp |= Word{bits_of_shorts(reinterpret_cast<I16s>(both))} << first;
      }
      turns[y * ink.stride + i] = sharp & word;
    }
  }
}

}  // namespace

const Facet Facet::HWFAST_LEVEL{simd::sharp_turns};

}  // namespace hwfast::simd
