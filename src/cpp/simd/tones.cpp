#include "simd/tones.hpp"

#include "simd/vector.hpp"

namespace hwfast::simd {
namespace {

template <class Value>
Value lesser(Value a, Value b) {
  return a < b ? a : b;
}

int within(int index, int count) { return index < 0 ? 0 : lesser(index, count - 1); }

// Rounds up.
U8s halfway(U8s a, U8s b) {
#if defined(__AVX2__)
  return reinterpret_cast<U8s>(
      _mm256_avg_epu8(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
#elif defined(__x86_64__)
  return reinterpret_cast<U8s>(
      _mm_avg_epu8(reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
#else
  return (a | b) - ((a ^ b) >> 1);
#endif
}

U8s half(U8s values) { return halfway(values, U8s{}); }

U8s depth_below(U8s paper, U8s pixels) { return paper - lesser(paper, pixels); }

bool pack_two_tones(const std::uint8_t* pixels, int width, std::uint8_t ink, std::uint8_t paper,
                    std::uint64_t* words) {
  I8s known = ~I8s{};
  const auto word_at = [&](const std::uint8_t* from) {
    std::uint64_t word = 0;
    for (int i = 0; i < 64; i += vector_bytes) {
      const U8s some = load<U8s>(from + i);
      const I8s is_ink = some == ink;
      known &= is_ink | (some == paper);
      word |= std::uint64_t{bits_of(is_ink)} << i;
    }
    return word;
  };
  for (int i = 0; i < width / 64; ++i) words[i] = word_at(pixels + 64 * i);
  if (const int rest = width % 64; width > 64 && rest != 0) {
    words[width / 64] = word_at(pixels + width - 64) >> (64 - rest);
  } else if (rest != 0) {
    std::uint8_t padded[64];
    std::memset(padded, paper, sizeof padded);
    std::memcpy(padded, pixels, rest);
    words[0] = word_at(padded);
  }
  return bits_of(~known) == 0;
}

void measure_cells(GreyView grey, int top, std::uint8_t flip, std::uint8_t* means,
                   std::uint8_t* darkest) {
  const auto shifted = [](I16s values, int bits) {
    return reinterpret_cast<I16s>(reinterpret_cast<U64s>(values) >> bits);
  };
  const auto measure = [&](auto pixels_in_row) {
    I16s sum{}, least = I16s{} + INT16_MAX;
    for (int y = 0; y < cell_side; y += 2) {
      const auto pairs =
          reinterpret_cast<U16s>(halfway(pixels_in_row(y) ^ flip, pixels_in_row(y + 1) ^ flip));
      const auto blocks = reinterpret_cast<I16s>((pairs & 255) + (pairs >> 8));
      sum += blocks;
      least = lesser(least, blocks);
    }
    for (int bits = 32; bits >= 16; bits /= 2) {
      sum += shifted(sum, bits);
      least = lesser(least, shifted(least, bits));
    }
    sum >>= 5;
    least >>= 1;
    for (int cell = 0; cell < vector_bytes / cell_side; ++cell) {
      *means++ = sum[4 * cell];
      *darkest++ = least[4 * cell];
    }
  };
  const std::uint8_t* rows[cell_side];
  for (int y = 0; y < cell_side; ++y)
    rows[y] = grey.pixels + within(top + y, grey.height) * grey.stride;
  const std::ptrdiff_t to_next_band =
      top + 2 * cell_side <= grey.height ? cell_side * grey.stride : 0;
  int x = 0;
  for (; x + vector_bytes <= grey.width; x += vector_bytes) {
    measure([&](int y) {
      __builtin_prefetch(rows[y] + x + to_next_band);
      return load<U8s>(rows[y] + x);
    });
  }
  if (x == grey.width) return;
  measure([&](int y) {
    std::uint8_t padded[vector_bytes];
    std::memset(padded, rows[y][grey.width - 1], vector_bytes);
    std::memcpy(padded, rows[y] + x, grey.width - x);
    return load<U8s>(padded);
  });
}

// A tile with the pixels round it. Each row has spare bytes for loads that are shifted sideways.
struct Patch {
  static constexpr int side_margin = 16, width = tile_width + 2 * side_margin;
  static constexpr int top_margin = most_reach + 1;

  std::uint8_t* at(int y, int x) { return &rows[y + top_margin][x + side_margin]; }

  alignas(vector_bytes) std::uint8_t rows[tile_height + 2 * top_margin][width];
};

// The pixels that a patch is made from: its own and one more to each side.
struct Source {
  Source(const GreyView& grey, const Tile& tile) {
    const int top = tile.top - tile.reach - 1, rows = tile_height + 2 * tile.reach + 2;
    const int left = tile.left - Patch::side_margin - 1;
    if (top >= 0 && top + rows <= grey.height && left >= 0 && left + width <= grey.width) {
      origin = grey.pixels + tile.top * grey.stride + tile.left;
      stride = grey.stride;
      return;
    }
    const int begin = within(left, grey.width), count = lesser(left + width, grey.width) - begin;
    for (int y = 0; y < rows; ++y) {
      const std::uint8_t* row = grey.pixels + within(top + y, grey.height) * grey.stride;
      std::memset(padded[y], row[grey.width - 1], width);
      std::memset(padded[y], row[0], begin - left);
      std::memcpy(padded[y] + (begin - left), row + begin, count);
    }
    origin = &padded[0][0] + (tile.top - top) * width + (tile.left - left);
    stride = width;
  }

  static constexpr int width = Patch::width + 2;
  const std::uint8_t* origin;
  std::ptrdiff_t stride;
  std::uint8_t padded[tile_height + 2 * Patch::top_margin][width];
};

void copy_patch(const GreyView& grey, std::uint8_t flip, const Tile tile, Patch& patch) {
  const Source source(grey, tile);
  const std::uint8_t* origin = source.origin;
  const std::ptrdiff_t stride = source.stride;
  const int end = tile_height + tile.reach;
  for (int x = -Patch::side_margin; x < tile_width + Patch::side_margin; x += vector_bytes) {
    const auto pixels = [&](int y, int shift) {
      return load<U8s>(origin + y * stride + x + shift) ^ flip;
    };
    if (!tile.smooth) {
      for (int y = -tile.reach; y < end; ++y) store(patch.at(y, x), pixels(y, 0));
      continue;
    }
    // The binomial filter (1 2 1), each way. Inverting between the two cancels their rounding.
    const auto across = [&](int y) {
      return ~halfway(halfway(pixels(y, -1), pixels(y, 1)), pixels(y, 0));
    };
    U8s above = across(-tile.reach - 1), here = across(-tile.reach);
    for (int y = -tile.reach; y < end; ++y) {
      const U8s below = across(y + 1);
      store(patch.at(y, x), ~halfway(halfway(above, below), here));
      above = here;
      here = below;
    }
  }
}

// One level of the cells that a vector covers, in each of their pixels.
U8s spread(const CellLevels* cells, std::uint8_t CellLevels::* level) {
  U64s levels;
  for (int i = 0; i < lanes<U64s>; ++i) levels[i] = cells[i].*level * 0x0101010101010101U;
  return reinterpret_cast<U8s>(levels);
}

// The darker of two pixels on opposite sides, in the direction where that is lightest.
inline U8s lightest_flanks(const std::uint8_t* pixels, int distance) {
  constexpr int down = Patch::width;
  const int diagonal = (3 * distance + 2) / 4;
  const int offsets[] = {distance, distance * down, diagonal * (down + 1), diagonal * (down - 1)};
  U8s lightest{};
  for (const int offset : offsets) {
    const U8s flanks = lesser(load<U8s>(pixels - offset), load<U8s>(pixels + offset));
    lightest = lightest > flanks ? lightest : flanks;
  }
  return lightest;
}

// Writes the bits of a vector that starts at column `x` of a word.
void store_bits(std::uint64_t& word, int x, I8s mask) {
  const std::uint32_t bits = bits_of(mask);
  std::memcpy(reinterpret_cast<char*>(&word) + x / 8, &bits, vector_bytes / 8);
}

template <int reach>
void cut_patch(Patch& patch, const Tile& tile, std::uint64_t* ink, std::uint64_t* strong) {
  for (int x = 0; x < tile_width; x += vector_bytes) {
    U8s darkest_across[tile_height + 2 * most_reach];
    for (int y = -reach; y < tile_height + reach; ++y) {
      U8s darkest = load<U8s>(patch.at(y, x));
      for (int i = 1; i <= reach; ++i) {
        darkest =
            lesser(darkest, lesser(load<U8s>(patch.at(y, x - i)), load<U8s>(patch.at(y, x + i))));
      }
      darkest_across[y + reach] = darkest;
    }
    for (int top = 0; top < tile_height; top += cell_side) {
      const CellLevels* cells = &tile.cells[top / cell_side][x / cell_side];
      const U8s paper = spread(cells, &CellLevels::paper), weak = spread(cells, &CellLevels::weak),
                strong_depth = spread(cells, &CellLevels::strong),
                full = spread(cells, &CellLevels::full);
      for (int y = top; y < top + cell_side; ++y) {
        U8s darkest = darkest_across[y];
        for (int i = 1; i <= reach; ++i) {
          darkest =
              lesser(darkest, lesser(darkest_across[y + 2 * i - 1], darkest_across[y + 2 * i]));
        }
        const U8s core = depth_below(paper, darkest);
        const U8s depth = depth_below(paper, load<U8s>(patch.at(y, x)));
        // Where a hairline joins a heavy stroke, the core nearby is not its own.
        const U8s flanks = depth_below(paper, lightest_flanks(patch.at(y, x), reach));
        const I8s is_hairline = (depth - (depth >> 3) > weak) & (flanks < half(depth));
        const I8s is_ink = is_hairline | ((depth >= half(lesser(core, full))) & (core > weak));
        store_bits(ink[y], x, is_ink);
        store_bits(strong[y], x, is_ink & (depth > strong_depth));
      }
    }
  }
}

void cut_tile(GreyView grey, std::uint8_t flip, const Tile& tile, std::uint64_t* ink,
              std::uint64_t* strong) {
  constexpr decltype(&cut_patch<2>) by_reach[most_reach - least_reach + 1] = {
      cut_patch<2>, cut_patch<3>, cut_patch<4>, cut_patch<5>,
      cut_patch<6>, cut_patch<7>, cut_patch<8>};
  Patch patch;
  copy_patch(grey, flip, tile, patch);
  by_reach[tile.reach - least_reach](patch, tile, ink, strong);
}

}  // namespace

const Tones Tones::HWFAST_LEVEL{simd::pack_two_tones, simd::measure_cells, simd::cut_tile};

}  // namespace hwfast::simd
