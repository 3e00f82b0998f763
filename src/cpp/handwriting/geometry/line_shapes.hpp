// The shapes of a page's contours, and where in their lines of writing those shapes lie.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "handwriting/geometry/skew_and_scale.hpp"

namespace hwfast {

// What a point of a contour counts for.
enum class Weight : std::uint8_t {
  one,
  // Above zero in the body of a line, and below it among ascenders and descenders.
  depth,
  // Above zero where the line runs on to the left and right.
  continuation,
  // The rest change sign under a half turn. The ink below the point less that above it:
  near_balance,
  far_balance,
  // The far balance of dots and accents alone: above zero where they stand high.
  dot_balance,
  // The first line less the last.
  opening,
};
constexpr int weight_count = static_cast<int>(Weight::opening) + 1;

// A hinge is the two chords that meet at a point of a contour. These are their lengths at scale 1.
constexpr std::array leg_lengths{5, 11, 22, 40};

// The mean over the contours of weight * cos(in * a + out * b + phase * 45 degrees), where a and b
// are the directions of a hinge's legs once skew and slant are taken out.
struct Cue {
  Weight weight = Weight::one;
  int leg = 0, in = 0, out = 0, phase = 0;

  // A half turn changes the sign of such a cue, and leaves any other as it is.
  constexpr bool is_odd() const {
    return ((in + out) % 2 != 0) != (weight >= Weight::near_balance);
  }
};

class LineShapes {
 public:
  // More samples than these change little.
  static constexpr int enough = 12000;

  // Looks at no more than `samples` points, evenly spread along the contours.
  LineShapes(const Contours& contours, const SkewAndScale& geometry, int samples);

  float measure(const Cue& cue) const;

  // From -1 to 1: how much straighter the left margin is than the right.
  float left_alignment() const;

 private:
  using Floats = std::vector<float>;
  struct Chords {
    Floats rows, columns;
  };
  using Legs = std::array<Chords, 2 * leg_lengths.size()>;

  Legs sample(const Contours& contours, const SkewAndScale& geometry, int most);
  void find_directions(const Legs& legs);
  void find_weights();

  // One entry for each sample, on the deskewed page at scale 1.
  Floats rows_, columns_;
  std::vector<int> dots_;  // The samples that lie on one.
  // In 256ths of a turn, clockwise from east: for each length, the leg in and the leg out.
  std::array<std::vector<std::uint8_t>, 2 * leg_lengths.size()> directions_;
  std::array<Floats, weight_count> weights_;
};

}  // namespace hwfast
