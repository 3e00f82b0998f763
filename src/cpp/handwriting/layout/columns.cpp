#include "handwriting/layout/columns.hpp"

#include <array>
#include <iterator>

#include "handwriting/layout/gutter.hpp"

namespace hwfast {
namespace {

enum Side : std::uint8_t { above, left, right, below, sides };

Side side_of(const Gutter& gutter, float along, float down) {
  if (down < gutter.down.low) return above;
  if (down > gutter.down.high) return below;
  return along < gutter.along_at(down) ? left : right;
}

// A component goes whole to the side of its middle, unless it is larger than a word.
std::array<DeskewedInk, sides> cut(const DeskewedInk& ink, const Gutter& gutter, float pitch) {
  std::vector<Side> side_of_component;
  side_of_component.reserve(ink.extents.size());
  for (const auto& [along, down] : ink.extents) {
    const bool is_large = along.size() > 4 * pitch || down.size() > 2 * pitch;
    side_of_component.push_back(is_large ? sides : side_of(gutter, along.middle(), down.middle()));
  }
  std::array<std::vector<PlacedRun>, sides> runs;
  runs[left].reserve(ink.runs.size()), runs[right].reserve(ink.runs.size());
  for (const PlacedRun& run : ink.runs) {
    const Side whole = side_of_component[run.component];
    runs[whole == sides ? side_of(gutter, run.along, run.down) : whole].push_back(run);
  }
  std::array<DeskewedInk, sides> parts;
  for (int side = 0; side < sides; ++side) parts[side] = part_of(ink, std::move(runs[side]));
  return parts;
}

// The limit on `cuts_left` keeps the time linear.
void add_lines(std::vector<LineInk>& lines, const DeskewedInk& ink, int cuts_left) {
  if (ink.runs.empty()) return;
  CoarseInk coarse = coarsen(ink);
  if (const auto gutter = cuts_left > 0 ? find_gutter(ink, coarse.pitch) : std::nullopt) {
    for (const DeskewedInk& part : cut(ink, *gutter, coarse.pitch)) {
      add_lines(lines, part, cuts_left - 1);
    }
  } else {
    std::ranges::move(split_lines(ink, trace_ridges(std::move(coarse))), std::back_inserter(lines));
  }
}

}  // namespace

std::vector<LineInk> split_columns_and_lines(const DeskewedInk& ink) {
  constexpr int most_cuts = 8;
  std::vector<LineInk> lines;
  add_lines(lines, ink, most_cuts);
  return lines;
}

}  // namespace hwfast
