// The connected components of a page, as the last steps of cleaning see them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "handwriting/cleaning/left_out.hpp"
#include "kernels/components.hpp"

namespace hwfast::cleaning {

struct InkComponent : Component {
  std::int64_t runs = 0;
  bool is_strong = false;
  std::optional<Reason> dropped_as = std::nullopt;

  bool is_kept() const { return !dropped_as; }
  // Kept, and as dark as the pen.
  bool is_firm() const { return is_strong && is_kept(); }
  // The first reason stands.
  void drop(Reason reason) { dropped_as = dropped_as.value_or(reason); }

  int extent() const { return std::max(box.height(), box.width()); }
  int breadth() const { return std::min(box.height(), box.width()); }
  // Across the lines of writing.
  int height(bool is_sideways) const { return is_sideways ? box.width() : box.height(); }
  // About one and a half times the width of its strokes.
  float mean_run() const { return static_cast<float>(area) / runs; }
};

struct InkComponents {
  const Bitmap& ink;
  const LabelledRuns& labelled;
  std::span<InkComponent> all;

  // A scan of one word or line, which somebody has cut out as writing.
  bool is_cutting() const { return std::min(ink.height(), ink.width()) <= 200; }
  std::size_t index(const InkComponent& component) const { return &component - all.data(); }
};

// The weighted median of a measure; 0 if nothing has weight.
template <class Weigh, class Measure>
float usual(std::span<const InkComponent> components, Weigh weigh, Measure measure) {
  std::vector<std::pair<float, double>> weighted;
  double total = 0;
  for (const InkComponent& component : components) {
    const double weight = weigh(component);
    if (weight > 0) weighted.emplace_back(measure(component), weight);
    total += weight;
  }
  // Halves the list until one is left, which is quicker than sorting it.
  std::span rest(weighted);
  for (double wanted = total / 2; rest.size() > 1;) {
    const std::size_t half = rest.size() / 2;
    std::ranges::nth_element(rest, rest.begin() + half, {}, &std::pair<float, double>::first);
    double below = 0;
    for (const auto& [value, weight] : rest.first(half)) below += weight;
    rest = below >= wanted ? rest.first(half) : rest.subspan(half);
    wanted -= below >= wanted ? 0 : below;
  }
  return rest.empty() ? 0 : rest.front().first;
}

// Moves a run from the page's ink to what it has removed.
inline void leave_out(CleanedPage& page, int y, Run run) {
  if (page.removed.height() == 0) page.removed = Bitmap(page.ink.height(), page.ink.width());
  page.ink.fill(y, run.begin, run.end, false);
  page.removed.fill(y, run.begin, run.end);
}

constexpr int window_width = 56;

// The pixels of a row from `begin` up to `end`, or the first `window_width` of them.
inline Word window(const Bitmap& ink, int y, int begin, int end) {
  return bits_at(ink.row(y), begin) & ((Word{1} << std::min(end - begin, window_width)) - 1);
}

// A region of the page made of boxes, kept at a coarse grain.
class Zone {
 public:
  Zone(int height, int width, int grain)
      : grain_(grain), cells_(height / grain + 1, width / grain + 1) {}
  Zone(const Bitmap& page, int grain) : Zone(page.height(), page.width(), grain) {}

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
