#include "simd/distance.hpp"

#include "simd/row_writer.hpp"

namespace hwfast::simd {
namespace {

using Distance = std::int16_t;
constexpr int step = lanes<I16s>;

template <class Number>
inline Number least(Number a, Number b) {
  return a < b ? a : b;
}

inline I16s greatest(I16s a, I16s b) { return a > b ? a : b; }

inline I16s all_lanes(int value) { return I16s{} + static_cast<Distance>(value); }

inline I16s lane_numbers() {
  constexpr Distance numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load<I16s>(numbers);
}

// Calls `visit` with the first column of each vector in each word that holds ink.
template <class Visit>
inline void for_each_inked(BitView ink, int y, Visit visit) {
  const Word* words = row_of(ink, y);
  for (int i = 0; i < words_for(ink.width); ++i) {
    if (words[i] == 0) continue;
    for (int x = 0; x < 64; x += step) visit(64 * i + x);
  }
}

// Where the stack's last row, y, begins.
inline Distance* pop_row(BitView ink, int y, Distance* stack) {
  const Word* words = row_of(ink, y);
  for (int i = 0; i < words_for(ink.width); ++i) stack -= words[i] != 0 ? 64 : 0;
  return stack;
}

inline void clear(Distance* row, int width) {
  std::memset(row, 0, 64 * words_for(width) * sizeof(Distance));
}

// Zeroes a row of the result, then lets `write(i, to)` put out each word that holds ink.
template <class Pixel, class Write>
inline void write_inked(BitView ink, int y, RowWriter<Pixel>& writer, Write write) {
  writer.write(y, [&](Pixel* row) {
    const Word* words = row_of(ink, y);
    for (int i = 0; i < words_for(ink.width); ++i) {
      if (words[i] != 0) write_word(row, ink.width, i, write);
    }
  });
}

// Chessboard and cityblock. A shortest path from paper runs along the paper's own row first, and
// from there one row further with each step.

// For each byte of pixels, the distance to its nearest paper from the 8 columns before it, its own
// and the 8 after it.
struct ByteDistances {
  Distance from[256][24];
};

constexpr ByteDistances byte_distances = [] {
  ByteDistances table{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int x = -8; x < 16; ++x) {
      Distance& distance = table.from[byte][x + 8] = out_of_reach;
      for (int paper = 0; paper < 8; ++paper) {
        const int gap = x < paper ? paper - x : x - paper;
        if ((byte >> paper & 1) == 0 && gap < distance) distance = gap;
      }
    }
  }
  return table;
}();

// Calls `visit(x, distances)`, for each vector of each word that holds ink, with the distances to
// paper within the row.
template <class Visit>
inline void along_row(BitView ink, int y, Visit visit) {
  const Word* words = row_of(ink, y);
  // `open` is the next word with any paper, and `before` the ink that leads up to a vector.
  for (int i = 0, open = 0, before = 0; i < words_for(ink.width); ++i) {
    const Word paper = ~words[i];
    if (words[i] == 0) {
      before = 0;
      continue;
    }
    for (open = open > i ? open : i + 1; ~words[open] == 0;) ++open;
    const int after_word =
        least<int>(64 * (open - i - 1) + __builtin_ctzll(~words[open]), out_of_reach);
#pragma GCC unroll 8
    for (int x = 0; x < 64; x += step) {
      const Word earlier = paper << 1 << (63 - x), later = paper >> 1 >> (x + step - 1);
      const int left = earlier != 0 ? __builtin_clzll(earlier) : before + x;
      const int right = later != 0 ? __builtin_ctzll(later) : after_word + 64 - step - x;
      I16s distances =
          least(all_lanes(left) + (lane_numbers() + 1), all_lanes(right) + (step - lane_numbers()));
      for (int byte = 0; byte < step; byte += 8) {
        const Distance* own = byte_distances.from[words[i] >> (x + byte) & 255];
        distances = least(distances, load<I16s>(own + 8 - byte));
      }
      visit(64 * i + x, distances);
    }
    before = paper != 0 ? __builtin_clzll(paper) : least<int>(before + 64, out_of_reach);
  }
}

inline I16s one_step_from(const Distance* at, bool diagonal) {
  const I16s straight = load<I16s>(at);
  return 1 + (diagonal ? least(straight, least(load<I16s>(at - 1), load<I16s>(at + 1))) : straight);
}

// Calls `finish(y, above, row, below)` for each row, from the bottom up.
template <class Finish>
inline void chamfer(BitView ink, bool diagonal, DistanceRoom room, Finish finish) {
  Distance* top = room.stack;
  for (int y = 0; y < ink.height; ++y) {
    Distance *row = room.rows[y % 2], *above = room.rows[1 - y % 2];
    clear(row, ink.width);
    along_row(ink, y, [&](int x, I16s within_row) {
      const I16s distance = least(within_row, one_step_from(above + x, diagonal));
      store(row + x, distance);
      store(top, distance);
      top += step;
    });
  }
  for (Distance* row : room.rows) clear(row, ink.width);
  for (int y = ink.height - 1; y >= -1; --y) {
    Distance *row = room.rows[(y + 3) % 3], *below = room.rows[(y + 1) % 3];
    clear(row, ink.width);
    const Distance* from_above = top = pop_row(ink, y, top);
    for_each_inked(ink, y, [&](int x) {
      store(row + x, least(load<I16s>(from_above), one_step_from(below + x, diagonal)));
      from_above += step;
    });
    if (y + 1 < ink.height) finish(y + 1, row, below, room.rows[(y + 2) % 3]);
  }
}

void chamfer_distances(BitView ink, bool diagonal, DistanceRoom room, ImageView<float> out) {
  RowWriter writer(out);
  chamfer(ink, diagonal, room, [&](int y, Distance*, const Distance* row, Distance*) {
    write_inked(ink, y, writer, [&](int i, float* to) {
      for (int x = 0; x < 64; ++x) to[x] = row[64 * i + x];
    });
  });
}

inline I16s local_maxima(const Distance* above, const Distance* at, const Distance* below,
                         bool diagonal) {
  const auto beside = [](const Distance* middle) {
    return greatest(load<I16s>(middle - 1), load<I16s>(middle + 1));
  };
  I16s around = greatest(beside(at), greatest(load<I16s>(above), load<I16s>(below)));
  if (diagonal) around = greatest(around, greatest(beside(above), beside(below)));
  const I16s own = load<I16s>(at);
  return own & ~(around > own);
}

void chamfer_maxima(BitView ink, bool diagonal, DistanceRoom room, ImageView<std::int32_t> out) {
  RowWriter writer(out);
  chamfer(ink, diagonal, room, [&](int y, Distance* above, Distance* row, Distance* below) {
    write_inked(ink, y, writer, [&](int i, std::int32_t* to) {
      Distance maxima[64];
      for (int x = 0; x < 64; x += step) {
        const int column = 64 * i + x;
        store(maxima + x, local_maxima(above + column, row + column, below + column, diagonal));
      }
      for (int x = 0; x < 64; ++x) to[x] = maxima[x];
    });
  });
}

// Euclidean. The sweeps give each pixel's distance within its column. Strokes are thin, so the
// nearest paper is then found by trying the columns on both sides, nearest first.

// The furthest that is tried: the sum of two such squares still fits 16 bits.
constexpr int reach = 127;
static_assert(reach < DistanceRoom::margin);

// Replaces 64 squared vertical distances by the true squares. False if paper is beyond reach.
inline bool nearest_squares(const Distance* vertical_squares, Distance* squares) {
  I16s best[64 / step];
  for (int i = 0; i < 64 / step; ++i) best[i] = load<I16s>(vertical_squares + i * step);
  for (int aside = 1; aside <= reach; ++aside) {
    const I16s cost = all_lanes(aside * aside);
    I16s worst{};
    for (int i = 0; i < 64 / step; ++i) {
      const Distance* at = vertical_squares + i * step;
      best[i] = least(best[i], cost + least(load<I16s>(at - aside), load<I16s>(at + aside)));
      worst = greatest(worst, best[i]);
    }
    const I16s bound = all_lanes(least((aside + 1) * (aside + 1), reach * reach - 1));
    if (bits_of(reinterpret_cast<I8s>(worst > bound)) == 0) {
      std::memcpy(squares, best, sizeof best);
      return true;
    }
  }
  return false;
}

void euclidean_distances(BitView ink, DistanceRoom room, Euclidean::ThickRow thick_row,
                         ImageView<float> out) {
  Distance* top = room.stack;
  const I16s own_bit = all_lanes(1) << lane_numbers();
  for (int y = 0; y < ink.height; ++y) {
    Distance *row = room.rows[y % 2], *above = room.rows[1 - y % 2];
    const Word* words = row_of(ink, y);
    clear(row, ink.width);
    for_each_inked(ink, y, [&](int x) {
      const I16s is_ink = (all_lanes(words[x >> 6] >> (x & 63)) & own_bit) == own_bit;
      const I16s distance = least(load<I16s>(above + x) + 1, all_lanes(out_of_reach)) & is_ink;
      store(row + x, distance);
      store(top, distance);
      top += step;
    });
  }
  for (Distance* row : room.rows) clear(row, ink.width);
  RowWriter writer(out);
  for (int y = ink.height - 1; y >= 0; --y) {
    Distance *row = room.rows[y % 2], *below = room.rows[1 - y % 2], *squared = room.rows[2];
    clear(row, ink.width), clear(squared, ink.width);
    const Distance* from_above = top = pop_row(ink, y, top);
    for_each_inked(ink, y, [&](int x) {
      const I16s distance = least(load<I16s>(from_above), load<I16s>(below + x) + 1);
      const I16s limited = least(distance, all_lanes(reach));
      store(row + x, distance);
      store(squared + x, limited * limited);
      from_above += step;
    });
    bool within_reach = true;
    write_inked(ink, y, writer, [&](int i, float* to) {
      Distance squares[64];
      within_reach = within_reach && nearest_squares(squared + 64 * i, squares);
      if (!within_reach) return;
      for (int x = 0; x < 64; ++x) to[x] = __builtin_sqrtf(squares[x]);
    });
    if (!within_reach) thick_row(row, ink.width, row_of(out, y));
  }
}

}  // namespace

const Chamfer Chamfer::HWFAST_LEVEL{chamfer_distances, chamfer_maxima};
const Euclidean Euclidean::HWFAST_LEVEL{euclidean_distances};

}  // namespace hwfast::simd
