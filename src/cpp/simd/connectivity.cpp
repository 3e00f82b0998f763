#include "simd/connectivity.hpp"

#include "simd/bits.hpp"

namespace hwfast::simd {
namespace {

// The binary digits of each pixel's number; they mean nothing on paper.
struct Digits {
  U64s ones, twos, fours;
};

inline YokoiTerms four_connected_terms(const Neighbours& p) {
  return {p.e & ~(p.ne & p.n), p.n & ~(p.nw & p.w), p.w & ~(p.sw & p.s), p.s & ~(p.se & p.e)};
}

inline Digits digits_of(const Neighbours& p, bool eight) {
  const auto [a, b, c, d] = eight ? eight_connected_terms(p) : four_connected_terms(p);
  // With no term set, either all four sides are ink or none is.
  const U64s interior = ~(a | b | c | d) & p.n, all = a & b & c & d;
  return {(a ^ b ^ c ^ d) | interior, Tally(a, b, c, d).two_or_more & ~all, all | interior};
}

void numbers(BitView ink, bool eight, ImageView<std::int8_t> out) {
  for (int y = 0; y < ink.height; ++y) {
    const Word* words = row_of(ink, y);
    Word ones[lanes<U64s>], twos[lanes<U64s>], fours[lanes<U64s>];
    write_row(row_of(out, y), ink.width, [&](int i, std::int8_t* to) {
      const int lane = i % lanes<U64s>;
      if (lane == 0) {
        const Digits digits = digits_of(Neighbours(words + i, ink.stride), eight);
        store(ones, digits.ones), store(twos, digits.twos), store(fours, digits.fours);
      }
      if (words[i] == 0) {
        std::memset(to, -1, 64);
        return;
      }
      for (int x = 0; x < 64; x += vector_bytes) {
        store(to + x, byte_mask(~words[i] >> x) | (byte_mask(ones[lane] >> x) & 1) |
                          (byte_mask(twos[lane] >> x) & 2) | (byte_mask(fours[lane] >> x) & 4));
      }
    });
  }
}

void masks(BitView ink, bool eight, Word* const* masks) {
  for (std::ptrdiff_t i = 0; i < ink.height * ink.stride; i += lanes<U64s>) {
    const Neighbours pixels(ink.pixels + i, ink.stride);
    const auto [ones, twos, fours] = digits_of(pixels, eight);
    for (int number = 0; number < 6; ++number) {
      store(masks[number] + i, pixels.centre & (number & 1 ? ones : ~ones) &
                                   (number & 2 ? twos : ~twos) & (number & 4 ? fours : ~fours));
    }
  }
}

}  // namespace

const Yokoi Yokoi::HWFAST_LEVEL{simd::numbers, simd::masks};

}  // namespace hwfast::simd
