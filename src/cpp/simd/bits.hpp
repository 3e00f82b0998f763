// Reads a Bitmap's words from vector code. For the sources in simd/ alone.
#pragma once

#include "kernels/image.hpp"
#include "simd/vector.hpp"

namespace hwfast::simd {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

using Word = std::uint64_t;
using BitView = ImageView<const Word>;

// ImageView::row, which is shared with other code and so may not be used here.
template <class Pixel>
inline Pixel* row_of(ImageView<Pixel> image, int y) {
  return image.pixels + y * image.stride;
}

inline int words_for(int width) { return (width + 63) / 64; }

// The bits of a row's last word that lie within its width.
inline Word last_word_mask(int width) { return ~Word{0} >> (-width & 63); }

inline int count_bits(Word word) {
#if defined(__x86_64__) && !defined(__POPCNT__)
  // Here the builtin would be a call into the runtime library.
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
#else
  return __builtin_popcountll(word);
#endif
}

// The word, or vector of words, that starts `shift` bits (0 to 63) into `from`.
template <class Words>
inline Words shifted(const Word* from, int shift) {
  return load<Words>(from) >> shift | load<Words>(from + 1) << 1 << (63 - shift);
}

// Lets `write(i, to)` put out all 64 pixels of word i, even where the row ends sooner.
template <class Pixel, class Write>
inline void write_word(Pixel* row, int width, int i, Write write) {
  if (const int room = width - 64 * i; room >= 64) {
    write(i, row + 64 * i);
  } else {
    Pixel pixels[64];
    write(i, pixels);
    std::memcpy(row + 64 * i, pixels, room * sizeof(Pixel));
  }
}

template <class Pixel, class Write>
inline void write_row(Pixel* row, int width, Write write) {
  for (int i = 0; i < width / 64; ++i) write(i, row + 64 * i);
  if (width % 64 != 0) write_word(row, width, width / 64, write);
}

// The pixels of a vector of words, and each one's eight neighbours at the same bit.
struct Neighbours {
  U64s centre, e, ne, n, nw, w, sw, s, se;

  Neighbours(const Word* at, std::ptrdiff_t stride) {
    const auto read = [](const Word* row, U64s& west, U64s& middle, U64s& east) {
      middle = load<U64s>(row);
      west = middle << 1 | load<U64s>(row - 1) >> 63;
      east = middle >> 1 | load<U64s>(row + 1) << 63;
    };
    read(at - stride, nw, n, ne);
    read(at, w, centre, e);
    read(at + stride, sw, s, se);
  }
};

// Counts, bit by bit, how many of some masks are set.
struct Tally {
  U64s one_or_more{}, two_or_more{};

  template <class... Masks>
  explicit Tally(Masks... masks) {
    ((two_or_more |= one_or_more & masks, one_or_more |= masks), ...);
  }

  U64s exactly_one() const { return one_or_more & ~two_or_more; }
};

// The four terms of Yokoi's connectivity number: each stretch of ink round a pixel sets one.
struct YokoiTerms {
  U64s east, north, west, south;
};

inline YokoiTerms eight_connected_terms(const Neighbours& p) {
  return {~p.e & (p.ne | p.n), ~p.n & (p.nw | p.w), ~p.w & (p.sw | p.s), ~p.s & (p.se | p.e)};
}

}  // namespace
}  // namespace hwfast::simd
