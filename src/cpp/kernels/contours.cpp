#include "kernels/contours.hpp"

#include <bit>

namespace hwfast {
namespace {

constexpr int east = 0, west = 4;

// Follows one border from the side of `start` that faces the paper at `facing`, and marks the
// upright edges that it passes. The edge at column x lies between the pixels x - 1 and x.
void follow(const Bitmap& ink, Point start, int facing, Bitmap& passed,
            std::vector<std::uint8_t>& codes) {
  Point at = start;
  bool started = false;
  for (int code = facing;; code = (code + 1) % 8) {
    const Point next{at.row + chain_steps[code].row, at.column + chain_steps[code].column};
    if (ink.at(next.row, next.column)) {
      codes.push_back(code);
      at = next;
      code = (code + 4) % 8;
    } else if (code == east || code == west) {
      if (started && code == facing && at.row == start.row && at.column == start.column) return;
      started = true;
      passed.set(at.row, at.column + (code == east ? 1 : 0));
    }
  }
}

}  // namespace

Contours trace_contours(const Bitmap& ink) {
  Contours contours;
  Bitmap passed(ink.height(), ink.width() + 1);
  for (int y = 0; y < ink.height(); ++y) {
    const Word* words = ink.row(y);
    for (int i = 0; i < ink.words_per_row(); ++i) {
      const Word edges = words[i] ^ (words[i] << 1 | words[i - 1] >> 63);
      while (const Word fresh = edges & ~passed.row(y)[i]) {
        const int x = i * word_bits + std::countr_zero(fresh);
        const bool is_hole = !ink.at(y, x);
        const Point start{y, is_hole ? x - 1 : x};
        follow(ink, start, is_hole ? east : west, passed, contours.codes);
        contours.starts.push_back(start);
        contours.is_hole.push_back(is_hole);
        contours.offsets.push_back(std::ssize(contours.codes));
      }
    }
  }
  return contours;
}

}  // namespace hwfast
