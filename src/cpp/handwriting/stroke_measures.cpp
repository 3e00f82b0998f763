#include "handwriting/stroke_measures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace hwfast {
namespace {

constexpr int heading_bins = 12, bend_bins = 9, side_bins = 8;
constexpr std::array<int, 2> chord_steps{7, 16};
// So many chords in a row are summed, which evens out the stairs that pixels make.
constexpr int smoothing = 4;

// A chord is kept as one number, row * side + column, so that moving it on is one addition.
constexpr int longest_chord = smoothing * chord_steps.back(), side = 2 * longest_chord + 1;
constexpr int no_chord = longest_chord * side + longest_chord;

// Angles are whole numbers of these, counter-clockwise from east, so that bins are divisions.
constexpr int ticks = 144, ticks_per_heading = 6, ticks_per_bend = 12, least_turn = 8;

std::array<std::uint8_t, side * side> tabulate_angles() {
  std::array<std::uint8_t, side * side> angles{};
  for (int chord = 0; chord < side * side; ++chord) {
    const int up = longest_chord - chord / side, right = chord % side - longest_chord;
    const double turns = std::atan2(up, right) / (2 * std::numbers::pi);
    angles[chord] = (std::lround(turns * ticks) + ticks) % ticks;
  }
  return angles;
}

// For each turn in ticks, its bend bin, and whether it is inward (0), slight (1) or outward (2).
struct Turn {
  std::uint8_t bend, sense;
  std::int8_t half;
};
constexpr std::array<Turn, 2 * ticks> turns = [] {
  std::array<Turn, 2 * ticks> table{};
  for (int i = 0; i < 2 * ticks; ++i) {
    // A border that doubles back is rounding the tip of a stroke: a half turn is outward.
    const int turn = (i + ticks / 2 - 1) % ticks - (ticks / 2 - 1);
    const int bend = (turn + ticks + ticks_per_bend / 2) / ticks_per_bend - ticks / ticks_per_bend;
    table[i].bend = std::clamp(bend + bend_bins / 2, 0, bend_bins - 1);
    table[i].sense = 1 + (turn > least_turn ? 1 : 0) - (turn < -least_turn ? 1 : 0);
    table[i].half = static_cast<std::int8_t>(turn / 2);
  }
  return table;
}();

void append_chords(const Contours& borders, int steps, std::vector<float>& table) {
  static const auto chord_angles = tabulate_angles();
  std::array<int, ticks> angle_counts{};
  std::array<int, bend_bins> bends{};
  std::array<std::array<int, 2 * ticks>, 3> middle_counts{};
  std::vector<int> trail;
  std::vector<std::uint8_t> angles;
  int total = 0;
  for (int border = 0; border < borders.size(); ++border) {
    const std::uint8_t* codes = borders.codes.data() + borders.offsets[border];
    const int length = static_cast<int>(borders.offsets[border + 1] - borders.offsets[border]);
    if (length < 2 * steps) continue;
    total += length;
    // Once round, and two chords further.
    trail.resize(length + 2 * steps + smoothing);
    for (int i = 0, code = 0, place = 0; i < std::ssize(trail); ++i) {
      const Point step = chain_steps[codes[code]];
      code = code + 1 < length ? code + 1 : 0;
      trail[i] = place += step.row * side + step.column;
    }
    angles.resize(length + steps);
    for (int i = 0; i < length + steps; ++i) {
      int chord = no_chord;
      for (int j = i; j < i + smoothing; ++j) chord += trail[j + steps] - trail[j];
      angles[i] = chord_angles[chord];
    }
    for (int i = 0; i < length; ++i) {
      const Turn turn = turns[ticks + angles[i + steps] - angles[i]];
      ++angle_counts[angles[i]];
      ++bends[turn.bend];
      ++middle_counts[turn.sense][ticks / 2 + angles[i] + turn.half];
    }
  }

  std::array<int, heading_bins> headings{};
  std::array<int, side_bins> hollows{}, bulges{};
  for (int angle = 0; angle < ticks; ++angle) {
    const int bin = (angle + ticks_per_heading / 2) / ticks_per_heading % heading_bins;
    headings[bin] += angle_counts[angle];
  }
  for (int i = 0; i < 2 * ticks; ++i) {
    // The ink is on the left, so the border faces a quarter turn clockwise of where it heads.
    const int facing = i + ticks / 4, ticks_per_side = ticks / side_bins;
    const int bin = (facing + ticks_per_side / 2) / ticks_per_side % side_bins;
    hollows[bin] += middle_counts[0][i];
    bulges[bin] += middle_counts[2][i];
  }
  for (const auto counts : std::array<std::span<const int>, 4>{headings, bends, hollows, bulges}) {
    for (const float count : counts) table.push_back(std::sqrt(count / std::max(total, 1)));
  }
}

}  // namespace

void append_strokes(const Contours& borders, std::vector<float>& table) {
  for (const int steps : chord_steps) append_chords(borders, steps, table);
}

}  // namespace hwfast
