#include "handwriting/layout/deskewed_ink.hpp"

#include <cmath>
#include <span>

#include "handwriting/geometry/pen_width.hpp"
#include "handwriting/statistics.hpp"
#include "handwriting/traversal.hpp"

namespace hwfast {
namespace {

struct Extents {
  Extent along, down;
};

// Components count by the length of line that they fill, so specks and rules have little say.
float typical_height(std::span<const Extents> extents, float page_height) {
  std::vector<float> weights(static_cast<int>(page_height) + 2);
  for (const auto& [along, down] : extents) {
    weights[static_cast<int>(down.size()) + 1] += std::min(along.size(), 3 * down.size() + 1);
  }
  return quantile_bin(weights, 0.5F);
}

}  // namespace

DeskewedInk deskew_ink(const Bitmap& ink, float skew) {
  const LabelledRuns labelled = label_runs(ink);
  if (labelled.count == 0) return {};
  const float cosine = 1 / std::hypot(1.F, skew), sine = skew * cosine;

  DeskewedInk deskewed;
  deskewed.components = labelled.count;
  deskewed.runs.reserve(labelled.component.size());
  std::vector<Extents> extents(labelled.count);
  for_each_run(labelled, [&](int y, Run run, int component) {
    const float half = run.length() / 2.F, x = run.begin + half;
    const float along = x * cosine + y * sine, down = y * cosine - x * sine;
    deskewed.runs.push_back({y, run.begin, run.end, component, along, down});
    extents[component].along.cover(along - half, along + half);
    extents[component].down.cover(down, down);
  });

  Extents page;
  for (const auto& [along, down] : extents) page.along.cover(along), page.down.cover(down);
  for (PlacedRun& run : deskewed.runs) run.along -= page.along.low, run.down -= page.down.low;
  deskewed.width = page.along.size();
  deskewed.height = page.down.size();
  deskewed.letter_height = typical_height(extents, deskewed.height);
  deskewed.pen_width = pen_width(labelled.runs);
  return deskewed;
}

}  // namespace hwfast
