// The working image: one bit a pixel, set for ink.
//
// Column x of a row is bit x % 64 of word x / 64. Bits past the width are always clear, one clear
// word parts each row from the next, and rows -1 and `height` exist and are clear. So code may
// read one pixel, or one word, beyond any side and find paper.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "kernels/image.hpp"

namespace hwfast {

using Word = std::uint64_t;
constexpr int word_bits = 64;

class Bitmap {
 public:
  // All paper.
  explicit Bitmap(int height = 0, int width = 0)
      : height_(height), width_(width), words_((height + 2) * stride() + 2 * margin) {}

  int height() const { return height_; }
  int width() const { return width_; }
  int words_per_row() const { return (width_ + word_bits - 1) / word_bits; }
  std::ptrdiff_t stride() const { return words_per_row() + 1; }

  Word* row(int y) { return words_.data() + margin + (y + 1) * stride(); }
  const Word* row(int y) const { return words_.data() + margin + (y + 1) * stride(); }

  bool at(int y, int x) const { return ((row(y)[x >> 6] >> (x & 63)) & 1) != 0; }
  void set(int y, int x) { row(y)[x >> 6] |= Word{1} << (x & 63); }
  // Inks or clears the columns [begin, end) of a row.
  void fill(int y, int begin, int end, bool ink = true);

  // Pixel by pixel, with a bitmap of the same size. `-=` clears the other's ink.
  Bitmap& operator&=(const Bitmap& other);
  Bitmap& operator|=(const Bitmap& other);
  Bitmap& operator-=(const Bitmap& other);
  bool operator==(const Bitmap& other) const = default;

  // For vector code. The width is in pixels and the stride in words.
  ImageView<const Word> view() const { return {row(0), height_, width_, stride()}; }

 private:
  // Spare words at both ends, so that a whole vector can be read at any word.
  static constexpr int margin = 8;

  int height_, width_;
  std::vector<Word> words_;
};

// The 57 or more bits that start at a position, which may be negative, in a row of words.
inline Word bits_at(const Word* words, std::ptrdiff_t position) {
  static_assert(std::endian::native == std::endian::little);
  Word bits;
  std::memcpy(&bits, reinterpret_cast<const char*>(words) + (position >> 3), sizeof bits);
  return bits >> (position & 7);
}

// Ink where a pixel lies in [low, high]: by default, wherever it is not zero.
Bitmap pack(GreyView image, std::uint8_t low = 1, std::uint8_t high = 255);

// Writes 1 for ink and 0 for paper into an image of the same size.
void unpack(const Bitmap& ink, ImageView<std::uint8_t> out);

// The box must lie within the image, here and in `count_ink`.
Bitmap crop(const Bitmap& ink, Box box);

std::int64_t count_ink(const Bitmap& ink, Box box);
std::int64_t count_ink(const Bitmap& ink);

// Rows become columns.
Bitmap transposed(const Bitmap& ink);

}  // namespace hwfast
