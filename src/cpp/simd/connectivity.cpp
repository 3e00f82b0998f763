#include "simd/connectivity.hpp"

#include <type_traits>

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

// Paper gets the number 7 here, which saves a fourth row of bits. It ends as -1.
void numbers(BitView ink, bool eight, ImageView<std::int8_t> out) {
  constexpr int batch = 32, parts = 64 / vector_bytes;
  using Part = std::conditional_t<parts == 2, std::uint32_t, std::uint16_t>;
  Part ones[batch * parts], twos[batch * parts], fours[batch * parts];
  for (int y = 0; y < ink.height; ++y) {
    for (int left = 0; left < ink.width; left += 64 * batch) {
      const Word* words = row_of(ink, y) + left / 64;
      const int width = ink.width - left < 64 * batch ? ink.width - left : 64 * batch;
      for (int i = 0; i < words_for(width); i += lanes<U64s>) {
        const U64s paper = ~load<U64s>(words + i);
        if (nonzero_lanes(~paper) == 0) continue;
        const Digits digits = digits_of(Neighbours(words + i, ink.stride), eight);
        store(ones + i * parts, digits.ones | paper);
        store(twos + i * parts, digits.twos | paper);
        store(fours + i * parts, digits.fours | paper);
      }
      write_row(row_of(out, y) + left, width, [&](int i, std::int8_t* to) {
        if (words[i] == 0) {
          std::memset(to, -1, 64);
          return;
        }
        for (int part = i * parts; part < (i + 1) * parts; ++part, to += vector_bytes) {
          const I8s one = byte_mask(ones[part]), two = byte_mask(twos[part]);
          const I8s four = byte_mask(fours[part]);
          store(to, (one & 1) | (two & 2) | (four & (two | 4)));
        }
      });
    }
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
