#include "kernels/bitmap.hpp"

#include <algorithm>

#include "simd/level.hpp"
#include "simd/pack.hpp"

namespace hwfast {

void Bitmap::fill(int y, int begin, int end, bool ink) {
  Word* words = row(y);
  while (begin < end) {
    const int offset = begin % word_bits;
    const int count = std::min(end - begin, word_bits - offset);
    const Word mask = ~Word{0} >> (word_bits - count) << offset;
    Word& word = words[begin / word_bits];
    word = ink ? word | mask : word & ~mask;
    begin += count;
  }
}

Bitmap pack(GreyView image, std::uint8_t low, std::uint8_t high) {
  Bitmap ink(image.height, image.width);
  const auto in_range = simd::use<simd::Pack>().in_range;
  for (int y = 0; y < image.height; ++y) in_range(image.row(y), image.width, low, high, ink.row(y));
  return ink;
}

void unpack(const Bitmap& ink, ImageView<std::uint8_t> out) {
  const auto unpack_row = simd::use<simd::Pack>().unpack;
  for (int y = 0; y < ink.height(); ++y) unpack_row(ink.row(y), ink.width(), out.row(y));
}

}  // namespace hwfast
