// Tells which ink lies in lines, as writing does and pictures do not.
//
// A path along a line of writing crosses many strokes, and paths a little above and below it cross
// few. That holds in any script, and whether letters are joined, broken or touch the next line.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "handwriting/cleaning/ink_component.hpp"

namespace hwfast::cleaning {

// Where a path meets a stroke.
struct Crossing {
  int along, across, component;
  // More for a wide stroke, which may be several that have run together.
  std::int16_t count;
  // A clear line has all but bare paper on both sides; the other kind has less ink there.
  bool is_in_line = false, is_in_clear_line = false;
};

class LineStructure {
 public:
  // Lays paths over the firm components, for letters `size` pixels high: along the rows, or down
  // the columns if the page lies sideways.
  LineStructure(const InkComponents& page, int size, bool is_sideways);

  // Marks the crossings in lines that fall by about `slope`. Earlier marks stay.
  void find_lines(float slope);

  Point point_of(const Crossing& one) const {
    return is_sideways_ ? Point{one.along, one.across} : Point{one.across, one.along};
  }
  // How much of a stroke, in letter heights, one crossing stands for.
  float weight() const { return static_cast<float>(spacing_) / size_; }
  int size() const { return size_; }
  bool is_sideways() const { return is_sideways_; }
  std::span<const Crossing> crossings() const { return crossings_; }
  std::span<Crossing> crossings() { return crossings_; }
  // Of each component's crossings.
  std::vector<float> shares_in_lines(const InkComponents& page) const;
  // Of all crossings; 0 if there are none.
  float share_in_clear_lines() const;

 private:
  int size_, spacing_;
  bool is_sideways_;
  int length_, breadth_;
  std::vector<Crossing> crossings_;
};

}  // namespace hwfast::cleaning
