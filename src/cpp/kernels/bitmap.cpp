#include "kernels/bitmap.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "simd/level.hpp"
#include "simd/pack.hpp"

namespace hwfast {
namespace {

using Block = std::array<Word, word_bits>;

// Swaps the top right and bottom left quarters of each square of 2 * half bits, then of the
// squares within those. `left` has a bit for each column in the left half of a square.
template <int half = word_bits / 2, Word left = 0xffffffff>
void transpose(Block& block) {
  for (int top = 0; top < word_bits; top += 2 * half) {
    for (int y = top; y < top + half; ++y) {
      const Word differing = (block[y] >> half ^ block[y + half]) & left;
      block[y] ^= differing << half;
      block[y + half] ^= differing;
    }
  }
  if constexpr (half > 1) transpose<half / 2, (left ^ left << half / 2)>(block);
}

}  // namespace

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

Bitmap& Bitmap::operator&=(const Bitmap& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and{});
  return *this;
}

Bitmap& Bitmap::operator|=(const Bitmap& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or{});
  return *this;
}

Bitmap& Bitmap::operator-=(const Bitmap& other) {
  std::ranges::transform(words_, other.words_, words_.begin(),
                         [](Word own, Word cleared) { return own & ~cleared; });
  return *this;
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

Bitmap crop(const Bitmap& ink, Box box) {
  Bitmap part(box.height(), box.width());
  const auto copy = simd::use<simd::Pack>().copy;
  for (int y = 0; y < part.height(); ++y) {
    copy(ink.row(box.top + y), box.left, box.width(), part.row(y));
  }
  return part;
}

std::int64_t count_ink(const Bitmap& ink, Box box) {
  return box.width() > 0 ? simd::use<simd::Pack>().count(ink.view(), box) : 0;
}

std::int64_t count_ink(const Bitmap& ink) {
  return count_ink(ink, {0, 0, ink.height(), ink.width()});
}

Bitmap transposed(const Bitmap& ink) {
  Bitmap turned(ink.width(), ink.height());
  for (int top = 0; top < ink.height(); top += word_bits) {
    const int rows = std::min(word_bits, ink.height() - top);
    for (int left = 0; left < ink.width(); left += word_bits) {
      Block block{};
      Word any = 0;
      for (int y = 0; y < rows; ++y) any |= block[y] = ink.row(top + y)[left / word_bits];
      if (any == 0) continue;
      transpose(block);
      const int columns = std::min(word_bits, ink.width() - left);
      for (int x = 0; x < columns; ++x) turned.row(left + x)[top / word_bits] = block[x];
    }
  }
  return turned;
}

}  // namespace hwfast
