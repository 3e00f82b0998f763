#include "handwriting/layout/dey.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "handwriting/traversal.hpp"
#include "kernels/components.hpp"
#include "kernels/loop_size.hpp"
#include "kernels/morphology.hpp"

namespace hwfast {
namespace {

LabelledRuns close_and_label(const Bitmap& ink, int loop_width) {
  return label_runs(closing(ink, std::max(1, loop_width / 2), std::max(1, 2 * loop_width)));
}

int most_in_a_column(const LabelledRuns& closed, int width) {
  // Being connected, a component meets every column of its box.
  std::vector<int> met(width + 1);
  for (const Component& component : measure_components(closed)) {
    ++met[component.box.left];
    --met[component.box.right];
  }
  std::partial_sum(met.begin(), met.end(), met.begin());
  return std::ranges::max(met);
}

std::vector<WrittenWord> part_words(const WrittenWord& merged, int widest_gap) {
  const int left = merged.box.left;
  // For each column, the furthest end of a run that starts there; then the part that it lies in.
  std::vector<int> ends(merged.box.width()), part_at(merged.box.width());
  for (const PlacedRun& run : merged.runs) {
    ends[run.begin - left] = std::max(ends[run.begin - left], run.end - left);
  }
  int part = 0;
  for (int x = 0, inked_to = 0; x < merged.box.width(); ++x) {
    if (ends[x] > 0 && x - inked_to > widest_gap) ++part;
    inked_to = std::max(inked_to, ends[x]);
    part_at[x] = part;
  }
  return gather_words(merged.runs, part + 1,
                      [&](const PlacedRun& run) { return part_at[run.begin - left]; });
}

std::vector<WrittenWord> part_lines(WrittenWord merged, float line_height) {
  const int top = merged.box.top, height = merged.box.height();
  if (height <= line_height) return {std::move(merged)};
  std::vector<int> profile(height);
  for (const PlacedRun& run : merged.runs) profile[run.row - top] += run.length();
  // The first and last rows of any word are nearly empty.
  const auto emptiest = std::min_element(profile.begin() + height / 4, profile.end() - height / 4);
  const auto cut = top + (emptiest - profile.begin());
  return gather_words(merged.runs, 2, [&](const PlacedRun& run) { return run.row < cut ? 0 : 1; });
}

}  // namespace

int count_lines_by_column(const Bitmap& ink) {
  return most_in_a_column(close_and_label(ink, loop_size(ink).width), ink.width());
}

Words find_words_by_closing(const Bitmap& ink) {
  const DeskewedInk placed = deskew_ink(ink, 0);
  if (placed.runs.empty()) return {};
  const int loop_width = loop_size(ink).width;
  const LabelledRuns closed = close_and_label(ink, loop_width);
  const float line_height = (placed.height + 1) / most_in_a_column(closed, ink.width());
  const auto closed_component = [&](const PlacedRun& run) {
    return component_at(closed, {run.row, run.begin});
  };
  Words found{{}, placed.letter_height};
  for (const WrittenWord& merged : gather_words(placed.runs, closed.count, closed_component)) {
    for (WrittenWord& part : part_words(merged, loop_width)) {
      std::ranges::move(part_lines(std::move(part), line_height), std::back_inserter(found.words));
    }
  }
  return found;
}

}  // namespace hwfast
