#include "handwriting/features/stroke_measures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include "handwriting/traversal.hpp"

namespace hwfast {
namespace {

constexpr int heading_bins = 12, bend_bins = 9, side_bins = 8;

// A contour is sampled at every second pixel. A sample is the sum of four pixels in a row, which
// evens out the stairs that they make.
constexpr int spacing = 2, smoothing = 4;
// In samples.
constexpr std::array<int, 2> chord_lengths{4, 8};

// A place or a chord is one number, row * side + column, so that chords are subtractions.
constexpr int longest_chord = smoothing * spacing * chord_lengths.back();
constexpr int side = 2 * longest_chord + 1, no_chord = longest_chord * side + longest_chord;

// Angles are whole ticks, counter-clockwise from east, so that bins are divisions.
constexpr int ticks = 144, ticks_per_heading = 6, ticks_per_bend = 12, least_turn = 8;

using AngleTable = std::array<std::uint8_t, side * side>;

AngleTable tabulate_angles() {
  AngleTable angles{};
  for (int chord = 0; chord < side * side; ++chord) {
    const int up = longest_chord - chord / side, right = chord % side - longest_chord;
    const double turns = std::atan2(up, right) / (2 * std::numbers::pi);
    angles[chord] = (std::lround(turns * ticks) + ticks) % ticks;
  }
  return angles;
}

enum Sense : std::uint8_t { inward, slight, outward };

struct Turn {
  std::uint8_t bend;
  Sense sense;
  std::int8_t half;
};

// For each difference of two angles, plus `ticks`.
constexpr std::array<Turn, 2 * ticks> turns = [] {
  std::array<Turn, 2 * ticks> table{};
  for (int i = 0; i < 2 * ticks; ++i) {
    // A contour that doubles back is rounding the tip of a stroke: a half turn is outward.
    const int turn = (i + ticks / 2 - 1) % ticks - (ticks / 2 - 1);
    const int bend = (turn + ticks + ticks_per_bend / 2) / ticks_per_bend - ticks / ticks_per_bend;
    table[i].bend = std::clamp(bend + bend_bins / 2, 0, bend_bins - 1);
    table[i].sense = turn > least_turn ? outward : turn < -least_turn ? inward : slight;
    table[i].half = static_cast<std::int8_t>(turn / 2);
  }
  return table;
}();

// The way that a contour faces, by its heading plus half a turn. The ink is on its left.
constexpr std::array<std::uint8_t, 2 * ticks> sides = [] {
  constexpr int ticks_per_side = ticks / side_bins;
  std::array<std::uint8_t, 2 * ticks> table{};
  for (int i = 0; i < 2 * ticks; ++i) {
    table[i] = (i + ticks / 4 + ticks_per_side / 2) / ticks_per_side % side_bins;
  }
  return table;
}();

// Once round the contour and on for two of the longest chords. Only differences mean anything, so
// the numbers may wrap.
void sample_contour(std::span<const std::uint8_t> codes, std::vector<std::uint32_t>& samples) {
  static constexpr auto moves = [] {
    std::array<int, 8> table{};
    for (int i = 0; i < 8; ++i) table[i] = chain_steps[i].row * side + chain_steps[i].column;
    return table;
  }();
  samples.resize(codes.size() / spacing + 2 * chord_lengths.back());
  std::uint32_t place = 0;
  std::size_t next = 0;
  const auto next_pair = [&] {
    std::uint32_t sum = 0;
    for (int i = 0; i < spacing; ++i) {
      sum += place += moves[codes[next]];
      next = next + 1 < codes.size() ? next + 1 : 0;
    }
    return sum;
  };
  std::uint32_t pair = next_pair();
  for (std::uint32_t& sample : samples) {
    sample = pair;
    sample += pair = next_pair();
  }
}

class ChordCounts {
 public:
  // The first `count` samples each start two chords of `length`.
  void add(const std::uint32_t* samples, int count, int length) {
    static const AngleTable angles = tabulate_angles();
    for (int i = 0; i < count; ++i) {
      const int first = angles[no_chord + samples[i + length] - samples[i]];
      const int second = angles[no_chord + samples[i + 2 * length] - samples[i + length]];
      const Turn turn = turns[ticks + second - first];
      ++angles_[first];
      ++bends_[turn.bend];
      ++facing_[turn.sense][sides[ticks / 2 + first + turn.half]];
    }
    total_ += count;
  }

  void append_to(std::vector<float>& table) const {
    std::array<int, heading_bins> headings{};
    for (int angle = 0; angle < ticks; ++angle) {
      headings[(angle + ticks_per_heading / 2) / ticks_per_heading % heading_bins] +=
          angles_[angle];
    }
    using Counts = std::span<const int>;
    for (const Counts counts :
         std::array<Counts, 4>{headings, bends_, facing_[inward], facing_[outward]}) {
      for (const float count : counts) table.push_back(std::sqrt(count / std::max(total_, 1)));
    }
  }

 private:
  std::array<int, ticks> angles_{};
  std::array<int, bend_bins> bends_{};
  std::array<std::array<int, side_bins>, 3> facing_{};
  int total_ = 0;
};

}  // namespace

void append_strokes(const Contours& contours, std::vector<float>& table) {
  std::array<ChordCounts, chord_lengths.size()> counts;
  std::vector<std::uint32_t> samples;
  for (int contour = 0; contour < contours.size(); ++contour) {
    const auto codes = codes_of(contours, contour);
    const int count = static_cast<int>(codes.size() / spacing);
    if (count < 2 * chord_lengths.front()) continue;
    sample_contour(codes, samples);
    for (int i = 0; i < std::ssize(counts); ++i) {
      if (count >= 2 * chord_lengths[i]) counts[i].add(samples.data(), count, chord_lengths[i]);
    }
  }
  for (const ChordCounts& chords : counts) chords.append_to(table);
}

}  // namespace hwfast
