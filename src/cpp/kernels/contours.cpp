#include "kernels/contours.hpp"

#include <algorithm>
#include <bit>

namespace hwfast {
namespace {

constexpr int east = 0, west = 4, directions = 8, neighbourhoods = 512;

// An entry of the table below: the next code, and which upright edges of the pixel were passed.
constexpr int code_mask = 7, edges_shift = 3, west_edge = 1, east_edge = 2;

// turns[code][neighbourhood]: from a pixel that was reached by `code`, turns counter-clockwise from
// the pixel before until it meets ink. A neighbourhood is the 3x3 pixels in raster order.
constexpr auto turns = [] {
  std::array<std::array<std::uint8_t, neighbourhoods>, directions> table{};
  for (int code = 0; code < directions; ++code) {
    for (int around = 0; around < neighbourhoods; ++around) {
      int next = 0, edges = 0;
      for (int turn = 1; turn <= directions; ++turn) {
        next = (code + directions / 2 + turn) % directions;
        const Point step = chain_steps[next];
        if ((around >> (4 + 3 * step.row + step.column) & 1) != 0) break;
        edges |= next == west ? west_edge : next == east ? east_edge : 0;
      }
      table[code][around] = next | edges << edges_shift;
    }
  }
  return table;
}();

// Follows contours, and remembers the upright edges that they have passed. A pixel is known by
// its bit's distance from the first pixel, and its west edge has the same bit in `passed`.
class Tracer {
 public:
  explicit Tracer(const Bitmap& ink) : ink_(ink), passed_(ink.height(), ink.width()) {
    std::ranges::transform(chain_steps, moves_.begin(), [&](Point step) {
      return step.row * ink.stride() * word_bits + step.column;
    });
  }

  const Bitmap& passed() const { return passed_; }

  // Starts at the side of a pixel that faces paper. Returns the number of codes so far.
  std::int64_t follow(Point start, int facing) {
    // Copies, since a store to `codes` might alias any member.
    const std::ptrdiff_t stride = ink_.stride();
    const Word* const ink = ink_.row(0);
    Word* const passed = passed_.row(0);
    const auto around = [=](std::ptrdiff_t at) {
      return (bits_at(ink - stride, at - 1) & 7) | (bits_at(ink, at - 1) & 7) << 3 |
             (bits_at(ink + stride, at - 1) & 7) << 6;
    };
    const std::ptrdiff_t first = start.row * stride * word_bits + start.column;
    if (around(first) == 1 << 4) {
      passed_.fill(start.row, start.column, start.column + 2);
      return used_;
    }
    const int first_code = turns[facing ^ west][around(first)] & code_mask;
    std::uint8_t *out = codes_.data() + used_, *end = codes_.data() + codes_.size();
    std::ptrdiff_t at = first;
    int code = first_code;
    do {
      if (out == end) [[unlikely]] {
        const std::size_t size = codes_.size();
        codes_.resize(size + 4096);
        out = codes_.data() + size;
        end = codes_.data() + codes_.size();
      }
      *out++ = code;
      at += moves_[code];
      const int turn = turns[code][around(at)];
      code = turn & code_mask;
      const Word edges = turn >> edges_shift;
      passed[at >> 6] |= edges << (at & 63);
      if ((edges & (at % word_bits == 63 ? east_edge : 0)) != 0) [[unlikely]] {
        passed[(at >> 6) + 1] |= 1;
      }
    } while (at != first || code != first_code);
    return used_ = out - codes_.data();
  }

  std::vector<std::uint8_t> take_codes() {
    codes_.resize(used_);
    return std::move(codes_);
  }

 private:
  const Bitmap& ink_;
  Bitmap passed_;
  std::array<std::ptrdiff_t, directions> moves_;
  std::vector<std::uint8_t> codes_;
  std::int64_t used_ = 0;
};

}  // namespace

Contours trace_contours(const Bitmap& ink) {
  Contours contours;
  Tracer tracer(ink);
  const int words_per_row = ink.words_per_row();
  for (int y = 0; y < ink.height(); ++y) {
    const Word *words = ink.row(y), *passed = tracer.passed().row(y);
    for (int i = 0; i < words_per_row; ++i) {
      const Word edges = words[i] ^ (words[i] << 1 | words[i - 1] >> 63);
      while (const Word fresh = edges & ~passed[i]) {
        const int x = i * word_bits + std::countr_zero(fresh);
        const bool is_hole = !ink.at(y, x);
        const Point start{y, is_hole ? x - 1 : x};
        contours.starts.push_back(start);
        contours.is_hole.push_back(is_hole);
        contours.offsets.push_back(tracer.follow(start, is_hole ? east : west));
      }
    }
  }
  contours.codes = tracer.take_codes();
  return contours;
}

}  // namespace hwfast
