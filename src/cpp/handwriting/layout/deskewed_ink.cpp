#include "handwriting/layout/deskewed_ink.hpp"

#include <cmath>
#include <span>
#include <utility>

#include "handwriting/geometry/pen_width.hpp"
#include "handwriting/statistics.hpp"
#include "handwriting/traversal.hpp"

namespace hwfast {
namespace {

// Components count by the length of line that they fill, so specks and rules have little say.
float typical_height(std::span<const Extents> extents, float page_height) {
  std::vector<float> weights(static_cast<int>(page_height) + 2);
  for (const auto& [along, down] : extents) {
    weights[static_cast<int>(down.size()) + 1] += std::min(along.size(), 3 * down.size() + 1);
  }
  return quantile_bin(weights, 0.5F);
}

void cover(Extents& extents, const PlacedRun& run) {
  const float half = run.length() / 2.F;
  extents.along.cover(run.along - half, run.along + half);
  extents.down.cover(run.down, run.down);
}

// Moves the ink to its first corner, and measures it.
void settle(DeskewedInk& ink) {
  Extents page;
  for (const auto& [along, down] : ink.extents) page.along.cover(along), page.down.cover(down);
  ink.width = page.along.size();
  ink.height = page.down.size();
  ink.letter_height = typical_height(ink.extents, ink.height);
  for (PlacedRun& run : ink.runs) run.along -= page.along.low, run.down -= page.down.low;
  for (auto& [along, down] : ink.extents) {
    along = {along.low - page.along.low, along.high - page.along.low};
    down = {down.low - page.down.low, down.high - page.down.low};
  }
}

}  // namespace

DeskewedInk deskew_ink(const Bitmap& ink, float skew) {
  const LabelledRuns labelled = label_runs(ink);
  if (labelled.count == 0) return {};
  const float cosine = 1 / std::hypot(1.F, skew), sine = skew * cosine;

  DeskewedInk deskewed;
  deskewed.runs.reserve(labelled.component.size());
  deskewed.extents.resize(labelled.count);
  for_each_run(labelled, [&](int y, Run run, int component) {
    const float x = run.begin + run.length() / 2.F;
    const PlacedRun placed{
        y, run.begin, run.end, component, x * cosine + y * sine, y * cosine - x * sine};
    deskewed.runs.push_back(placed);
    cover(deskewed.extents[component], placed);
  });
  deskewed.pen_width = pen_width(labelled.runs);
  settle(deskewed);
  return deskewed;
}

DeskewedInk part_of(const DeskewedInk& ink, std::vector<PlacedRun> runs) {
  if (runs.empty()) return {};
  DeskewedInk part;
  part.runs = std::move(runs);
  std::vector<int> numbers(ink.components(), -1);
  for (PlacedRun& run : part.runs) {
    int& number = numbers[run.component];
    if (number < 0) number = part.components(), part.extents.emplace_back();
    run.component = number;
    cover(part.extents[number], run);
  }
  part.pen_width = ink.pen_width;
  settle(part);
  return part;
}

}  // namespace hwfast
