// A bitmap seen along and across its rules, so that horizontal and vertical ones share their code.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/bitmap.hpp"
#include "kernels/runs.hpp"

namespace hwfast::cleaning {

enum class Direction { horizontal, vertical };

class Sheet {
 public:
  Sheet(Bitmap& ink, Direction direction)
      : words_(ink.row(0)),
        length_(direction == Direction::horizontal ? ink.width() : ink.height()),
        breadth_(direction == Direction::horizontal ? ink.height() : ink.width()),
        bits_along_(direction == Direction::horizontal ? 1 : ink.stride() * word_bits),
        bits_across_(direction == Direction::horizontal ? ink.stride() * word_bits : 1) {}

  int length() const { return length_; }
  int breadth() const { return breadth_; }

  Point point(int along, int across) const {
    return bits_along_ == 1 ? Point{across, along} : Point{along, across};
  }

  // `along` must lie on the sheet. Beyond its sides is paper.
  bool at(int along, int across) const {
    if (static_cast<unsigned>(across) >= static_cast<unsigned>(breadth_)) return false;
    const std::size_t bit = bit_at(along, across);
    return ((words_[bit / word_bits] >> (bit % word_bits)) & 1) != 0;
  }

  void fill(int along, Run span, bool ink) {
    for (int across = std::max(span.begin, 0); across < std::min(span.end, breadth_); ++across) {
      const std::size_t bit = bit_at(along, across);
      const Word mask = Word{1} << (bit % word_bits);
      Word& word = words_[bit / word_bits];
      word = ink ? word | mask : word & ~mask;
    }
  }

  // How many pixels in a row are `ink`, from `across` on in steps of `step`; `most` at most.
  int count(int along, int across, int step, int most, bool ink = true) const {
    int found = 0;
    while (found < most && at(along, across + found * step) == ink) ++found;
    return found;
  }

  // The ink across the sheet at the nearest inked pixel within `slack`, cut off `most` pixels to
  // either side. Empty if there is none.
  Run section(int along, int across, int slack, int most) const {
    for (int offset = 0; offset <= slack; offset = offset > 0 ? -offset : 1 - offset) {
      if (const int start = across + offset; at(along, start)) {
        return {start - count(along, start - 1, -1, most),
                start + 1 + count(along, start + 1, 1, most)};
      }
    }
    return {across, across};
  }

 private:
  std::size_t bit_at(int along, int across) const {
    return along * bits_along_ + across * bits_across_;
  }

  Word* words_;
  int length_, breadth_;
  std::ptrdiff_t bits_along_, bits_across_;
};

inline float middle_of(Run span) { return 0.5F * (span.begin + span.end); }

}  // namespace hwfast::cleaning
