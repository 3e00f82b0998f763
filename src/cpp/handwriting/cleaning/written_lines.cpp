#include "handwriting/cleaning/written_lines.hpp"

#include <functional>
#include <utility>

#include "handwriting/cleaning/patches.hpp"

namespace hwfast::cleaning {
namespace {

constexpr int least_size = 6;

}  // namespace

int letter_height(const InkComponents& page, bool is_sideways) {
  const float height = usual(page.all, word_weight, [&](const InkComponent& component) {
    return component.height(is_sideways);
  });
  return std::max(least_size, static_cast<int>(height));
}

LineStructure search_lines(const InkComponents& page, LineStructure first) {
  LineStructure best = std::move(first);
  float best_share = best.share_in_clear_lines(), best_slope = 0;
  const int pen_size =
      static_cast<int>(3.5F * usual(page.all, word_weight, std::mem_fn(&InkComponent::mean_run)));
  for (const bool is_sideways : {false, true}) {
    const int height = letter_height(page, is_sideways);
    // Lines that touch make the letters seem taller than they are, and broken strokes shorter.
    // Where all have run together, only the pen tells their size.
    for (const int size : {height, height * 3 / 5, height * 2, std::min(height, pen_size)}) {
      if (best_share >= ample_share) break;
      const LineStructure unmarked(page, std::max(least_size, size), is_sideways);
      for (const float slope : {0.F, -0.2F, 0.2F}) {
        LineStructure lines = unmarked;
        lines.find_lines(slope);
        // From afar, any heap of strokes is a line.
        const float share = lines.share_in_clear_lines() / (size > height ? 1.5F : 1);
        if (share <= best_share) continue;
        best = std::move(lines);
        best_share = share;
        best_slope = slope;
      }
    }
  }
  for (const float bend : {-0.1F, 0.1F}) best.find_lines(best_slope + bend);
  return best;
}

bool confirm_lines(LineStructure& lines, const InkComponents& page,
                   std::span<const Stroke> strokes) {
  // Tuned on medieval pages against photographs. A block needs this share of its crossings to be
  // clear, and this many strokes more, which is two or three words.
  constexpr float least_share = 0.12F, least_strokes = 12;
  const auto is_penned = [&](const Crossing& one) {
    const Look look = strokes[one.component].look;
    return look == Look::word || look == Look::dash || look == Look::tangle;
  };
  Patches blocks(page.ink, 3 * lines.size() / 2);
  for (const Crossing& one : lines.crossings()) {
    if (one.is_in_line && is_penned(one)) blocks.add(lines.point_of(one));
  }
  std::vector<float> evidence(blocks.label());
  for (const Crossing& one : lines.crossings()) {
    evidence[blocks.at(lines.point_of(one))] +=
        lines.weight() * ((one.is_in_clear_line && is_penned(one)) - least_share);
  }
  for (Crossing& one : lines.crossings()) {
    one.is_in_line &= evidence[blocks.at(lines.point_of(one))] >= least_strokes;
  }
  return std::ranges::max(evidence) >= least_strokes;
}

}  // namespace hwfast::cleaning
