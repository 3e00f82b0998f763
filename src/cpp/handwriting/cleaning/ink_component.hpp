// The connected components of a page, as the last steps of cleaning see them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "handwriting/cleaning/left_out.hpp"
#include "kernels/components.hpp"

namespace hwfast::cleaning {

struct InkComponent : Component {
  std::int64_t runs = 0;
  bool is_strong = false;
  std::optional<Reason> dropped_as = std::nullopt;

  bool is_kept() const { return !dropped_as; }
  // The first reason stands.
  void drop(Reason reason) { dropped_as = dropped_as.value_or(reason); }

  int extent() const { return std::max(box.height(), box.width()); }
  // About one and a half times the width of its strokes.
  float mean_run() const { return static_cast<float>(area) / runs; }
};

constexpr int window_width = 56;

// The pixels of a row from `begin` up to `end`, or the first `window_width` of them.
inline Word window(const Bitmap& ink, int y, int begin, int end) {
  return bits_at(ink.row(y), begin) & ((Word{1} << std::min(end - begin, window_width)) - 1);
}

// A region of the page made of boxes, kept at a coarse grain.
class Zone {
 public:
  Zone(const Bitmap& page, int grain)
      : grain_(grain), cells_(page.height() / grain + 1, page.width() / grain + 1) {}

  void add(Box box, int row_margin, int column_margin) {
    const int left = std::max(0, box.left - column_margin) / grain_;
    const int right = std::min(cells_.width(), (box.right + column_margin) / grain_ + 1);
    const int bottom = std::min(cells_.height(), (box.bottom + row_margin) / grain_ + 1);
    for (int y = std::max(0, box.top - row_margin) / grain_; y < bottom; ++y) {
      cells_.fill(y, left, right);
    }
  }

  bool holds(Box box) const { return has(box.top, box.left) && has(box.bottom, box.right); }
  bool meets(Box box) const { return has(box.top, box.left) || has(box.bottom, box.right); }

 private:
  bool has(int y, int x) const { return cells_.at(y / grain_, x / grain_); }

  int grain_;
  Bitmap cells_;
};

}  // namespace hwfast::cleaning
