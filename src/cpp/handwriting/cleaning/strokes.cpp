#include "handwriting/cleaning/strokes.hpp"

#include <bit>
#include <cmath>

#include "handwriting/traversal.hpp"
#include "kernels/morphology.hpp"

namespace hwfast::cleaning {
namespace {

struct Outline {
  // The runs that it has down its columns, and its highest and lowest points.
  std::int64_t column_runs = 0, turns = 0;
};

std::vector<Outline> measure_outlines(const InkComponents& page) {
  std::vector<Outline> outlines(page.all.size());
  for_each_run(page.labelled, [&](int y, Run run, int label) {
    int covered = 0;
    Word above = 0, below = 0;
    for (int x = run.begin; x < run.end; x += window_width) {
      covered += std::popcount(window(page.ink, y - 1, x, run.end));
    }
    for (int x = run.begin - 1; x <= run.end; x += window_width) {
      above |= window(page.ink, y - 1, x, run.end + 1);
      below |= window(page.ink, y + 1, x, run.end + 1);
    }
    outlines[label].column_runs += run.length() - covered;
    outlines[label].turns += (above == 0) + (below == 0);
  });
  return outlines;
}

// The share of each component that is at least so thick both ways.
std::vector<float> measure_thick(const InkComponents& page, float thickness) {
  const int side = static_cast<int>(thickness) + 1;
  const Bitmap thick = opening(page.ink, side, side);
  std::vector<float> shares(page.all.size());
  for_each_run(page.labelled, [&](int y, Run run, int label) {
    if (run.length() >= side) shares[label] += count_ink(thick, {y, run.begin, y + 1, run.end});
  });
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] /= page.all[i].area;
  return shares;
}

// Tuned on IAM, Arabic and Bangla writing, which turns every 2 to 13 widths, against contour maps,
// which turn every 28 or more, and photographs.
Look look_of(const InkComponent& component, const Stroke& stroke, float turns, float solid) {
  const float between_turns = stroke.length / turns, width = stroke.width;
  if (solid > 0.4F) return Look::blot;
  if (between_turns > 22 * width && component.extent() > 30 * width) return Look::curve;
  if (component.breadth() > std::min(10 * between_turns, 80 * width)) return Look::tangle;
  if (stroke.length < 4 * width || !stroke.is_even) return Look::dot;
  const bool winds = between_turns > 1.5F * width && stroke.length > 1.25F * component.extent();
  return winds ? Look::word : Look::dash;
}

}  // namespace

float word_weight(const InkComponent& component) {
  if (!component.is_firm() || component.breadth() < 5) return 0;
  const float run = component.mean_run(), breadth = component.breadth() / run;
  return breadth < 1.5F || breadth > 40 ? 0 : std::min(component.runs / run, 30.F);
}

std::vector<Stroke> measure_strokes(const InkComponents& page, std::span<const float> lined) {
  const std::vector<Outline> outlines = measure_outlines(page);
  std::vector<Stroke> strokes(page.all.size());
  float area = 0, length = 0;
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    strokes[i].length = static_cast<float>(std::hypot(outlines[i].column_runs, page.all[i].runs));
    strokes[i].width = page.all[i].area / strokes[i].length;
    area += page.all[i].is_firm() ? page.all[i].area : 0;
    length += page.all[i].is_firm() ? strokes[i].length : 0;
  }
  const float mean_width = area / std::max(length, 1.F);
  const float usual_width = usual(
      page.all,
      [&](const InkComponent& one) { return word_weight(one) * (0.05F + lined[page.index(one)]); },
      [&](const InkComponent& one) { return strokes[page.index(one)].width; });
  const float pen = usual_width > 0 ? usual_width : mean_width;
  // A fine pen gets two pixels of slack, for its junctions.
  const std::vector<float> swollen =
      measure_thick(page, std::max(1.5F * std::min(pen, mean_width), pen + 2.2F));
  const std::vector<float> solid = measure_thick(page, 2.2F * pen);
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    strokes[i].is_even = swollen[i] <= 0.25F;
    strokes[i].look = look_of(page.all[i], strokes[i], outlines[i].turns, solid[i]);
  }
  return strokes;
}

}  // namespace hwfast::cleaning
