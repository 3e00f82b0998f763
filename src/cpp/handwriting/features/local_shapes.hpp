// The shape of the writing round key points of its contours, as histograms of directions.
//
// They are RootSIFT's histograms, upright and of fixed size. On binary ink the gradient lies at the
// contours alone, so only edgels are counted, and the time does not depend on the paper's area.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "handwriting/geometry/outline.hpp"

namespace hwfast {

// A square of cells round a key point.
struct Window {
  int cells;
  // The side of a cell, in the outline's pixels.
  float cell;

  constexpr int bins() const { return cells * cells * simd::DirectionField::directions; }
};

// The first sees a part of a letter, such as a join or a turn; the second about a letter.
constexpr std::array<Window, 2> windows{{{3, 7}, {4, 13}}};

class LocalShapes {
 public:
  explicit LocalShapes(const Outline& outline);

  // Evenly spaced along the contours, and listed from the top of the page.
  const std::vector<Edgel>& keys() const { return keys_; }

  // For each key, its place among `count` strips that lie side by side and hold about equally many.
  std::vector<std::uint8_t> strips(int count) const;

  // Gives the histograms of the keys in turn, from one sweep down the page.
  class Sweep {
   public:
    Sweep(const LocalShapes& shapes, Window window);
    // Writes window.bins() values, whose squares sum to about Shapes::unit squared.
    void next(std::int16_t* roots);

   private:
    const LocalShapes& shapes_;
    const simd::Shapes& routines_;
    Window window_;
    std::vector<float> weights_;
    simd::DirectionField field_;
    // The field holds the edgels from oldest_ up to newest_.
    const Edgel *key_, *oldest_, *newest_;
  };

 private:
  // The first of the edgels whose row is at least this.
  const Edgel* first_from(int row) const;

  std::vector<int> row_starts_;
  // Both in the order of their rows, rounded down.
  std::vector<Edgel> edgels_, keys_;
  float width_;
};

}  // namespace hwfast
