#include "handwriting/cleaning/within_regions.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <initializer_list>
#include <utility>

#include "handwriting/cleaning/clean.hpp"
#include "handwriting/statistics.hpp"
#include "kernels/components.hpp"

namespace hwfast {
namespace {

using Tones = std::array<std::int64_t, 256>;

// A block that is a line high holds more paper than ink, whatever the resolution.
int block_side(const Regions& regions, const Bitmap& mask) {
  constexpr int least_side = 32;
  double length = 1;
  for (const Polygon& polygon : regions) {
    const std::vector<RowSpan> spans = spans_inside(polygon, mask.height(), mask.width());
    int left = mask.width(), right = 0;
    for (const RowSpan& span : spans) {
      left = std::min(left, span.columns.begin), right = std::max(right, span.columns.end);
    }
    if (!spans.empty()) length += std::max(right - left, spans.back().row - spans.front().row);
  }
  return std::max(least_side, static_cast<int>(count_ink(mask) / length) / 2 * 2);
}

// A plane of the sheet, `step` times coarser than the mask, in square blocks.
struct MaskedPlane {
  GreyView view;
  const Bitmap& mask;
  int step, side;

  int rows() const { return (view.height + side - 1) / side; }
  int columns() const { return (view.width + side - 1) / side; }
  bool is_inside(int y, int x) const { return mask.at(y * step, x * step); }

  Tones tones_inside(int top, int left, int height, int width) const {
    Tones tones{};
    for (int y = top; y < std::min(top + height, view.height); ++y) {
      for (int x = left; x < std::min(left + width, view.width); ++x) {
        tones[view.row(y)[x]] += is_inside(y, x) ? 1 : 0;
      }
    }
    return tones;
  }
};

// The tone at a quantile of each block. A block with little inside takes that of the nearest other.
std::vector<int> paper_by_block(const MaskedPlane& plane, double quantile, int usual) {
  const int columns = plane.columns(), count = plane.rows() * columns, side = plane.side;
  std::vector<int> paper(count, -1), reached;
  for (int i = 0; i < count; ++i) {
    const Tones tones = plane.tones_inside(i / columns * side, i % columns * side, side, side);
    if (3 * total_weight(tones) < std::int64_t{side} * side) continue;
    paper[i] = quantile_bin(tones, quantile);
    reached.push_back(i);
  }
  if (reached.empty()) std::ranges::fill(paper, usual);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const int i = reached[next], column = i % columns;
    const int left = column > 0 ? i - 1 : i, right = column + 1 < columns ? i + 1 : i;
    for (const int near : {left, right, i - columns, i + columns}) {
      if (near < 0 || near >= count || paper[near] >= 0) continue;
      paper[near] = paper[i];
      reached.push_back(near);
    }
  }
  return paper;
}

// Only tones of the plane are used, so one of two tones stays so.
Plane blanked(const MaskedPlane& plane) {
  const GreyView view = plane.view;
  const Tones tones = plane.tones_inside(0, 0, view.height, view.width);
  // Ink draws out the histogram on its own side, and the paper lies toward the other.
  const int usual = quantile_bin(tones, 0.5);
  std::int64_t lean = 0;
  for (int tone = 0; tone < 256; ++tone) lean += tones[tone] * (tone - usual);
  const std::vector<int> paper = paper_by_block(plane, lean < 0 ? 0.65 : 0.35, usual);

  Plane out(view.height, view.width);
  for (int y = 0; y < view.height; ++y) {
    const int* blocks = &paper[std::size_t{1} * (y / plane.side) * plane.columns()];
    for (int left = 0; left < view.width; left += plane.side, ++blocks) {
      for (int x = left; x < std::min(left + plane.side, view.width); ++x) {
        out.row(y)[x] = plane.is_inside(y, x) ? view.row(y)[x] : *blocks;
      }
    }
  }
  return out;
}

// As `clean`, but what was removed always has the ink's size, and every box lies within it.
CleanedPage clean_keeping_removed(ScanView scan) {
  CleanedPage page = clean(scan);
  const int height = page.ink.height(), width = page.ink.width();
  if (page.removed.height() == 0) page.removed = Bitmap(height, width);
  for (auto& [box, reason] : page.left_out) {
    box = {std::clamp(box.top, 0, height), std::clamp(box.left, 0, width),
           std::clamp(box.bottom, 0, height), std::clamp(box.right, 0, width)};
  }
  return page;
}

Bitmap removed_as(const CleanedPage& page, std::initializer_list<Reason> reasons) {
  std::vector<LeftOut> largest_first = page.left_out;
  std::ranges::sort(largest_first, std::greater{}, [](const LeftOut& one) {
    return std::pair(std::int64_t{one.box.height()} * one.box.width(), one.reason);
  });
  Bitmap chosen(page.removed.height(), page.removed.width());
  largest_first.insert(largest_first.begin(),
                       {{0, 0, chosen.height(), chosen.width()}, Reason::rule});
  for (const auto& [box, reason] : largest_first) {
    const bool is_chosen = std::ranges::find(reasons, reason) != reasons.end();
    for (int y = box.top; y < box.bottom; ++y) chosen.fill(y, box.left, box.right, is_chosen);
  }
  return chosen &= page.removed;
}

// The lines that have more of `other` in them than of `ink`.
Regions lines_mostly_of(const Bitmap& other, const Bitmap& ink, Regions regions) {
  std::erase_if(regions, [&](const Polygon& polygon) {
    std::int64_t excess = 0;
    for (const auto& [row, columns] : spans_inside(polygon, ink.height(), ink.width())) {
      const Box span{row, columns.begin, row + 1, columns.end};
      excess += count_ink(other, span) - count_ink(ink, span);
    }
    return excess <= 0;
  });
  return regions;
}

}  // namespace

RedrawnScan blanked_outside(ScanView sheet, const Regions& regions) {
  const Bitmap mask = mask_of(regions, sheet.grey.height, sheet.grey.width);
  const int side = block_side(regions, mask);
  RedrawnScan redrawn;
  redrawn.grey = blanked({sheet.grey, mask, 1, side});
  redrawn.blue = blanked({sheet.blue, mask, 2, side / 2});
  redrawn.red = blanked({sheet.red, mask, 2, side / 2});
  return redrawn;
}

CleanedPage clean_within(ScanView sheet, ScanView blanked, const Regions& regions) {
  CleanedPage page = clean_keeping_removed(blanked), whole = clean_keeping_removed(sheet);
  const int height = page.ink.height(), width = page.ink.width();
  Bitmap& all = whole.ink |= whole.removed;

  page.ink |= removed_as(page, {Reason::border, Reason::print, Reason::picture});
  // With bare paper round it, a line of heavy words can pass for a dashed rule.
  Bitmap false_rules = removed_as(page, {Reason::rule});
  false_rules &= all;
  page.ink |= false_rules -= removed_as(whole, {Reason::rule});
  // A marker's stroke across a line stays out, but a line in red or in pale ink is writing.
  Bitmap other = removed_as(page, {Reason::other_pen, Reason::show_through});
  page.ink |= other &= mask_of(lines_mostly_of(other, page.ink, regions), height, width);

  const Bitmap mask = mask_of(regions, height, width);
  page.ink &= mask;
  page.removed &= mask;
  page.removed -= page.ink;
  std::erase_if(page.left_out,
                [&](const LeftOut& one) { return count_ink(page.removed, one.box) == 0; });
  const Bitmap& outside = all -= mask;
  page.removed |= outside;
  for (const Component& component : measure_components(label_runs(outside))) {
    page.left_out.push_back({component.box, Reason::outside_regions});
  }
  return page;
}

}  // namespace hwfast
