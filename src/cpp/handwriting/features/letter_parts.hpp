// Sorts local shapes into like parts of letters, by a codebook that synthetic pages gave.
#pragma once

#include <functional>
#include <span>

#include "handwriting/features/local_shapes.hpp"

namespace hwfast {

constexpr int shape_axes = simd::Shapes::axes, letter_parts = simd::Shapes::parts;

struct SortedShape {
  // Its place among the keys.
  int key;
  // On the whitened principal axes of the histograms. Their length is Shapes::unit.
  std::span<const std::int16_t, shape_axes> coordinates;
  // Its share in each part, the more the nearer that part's centre lies. They sum to Shapes::whole.
  std::span<const std::int16_t, letter_parts> shares;
};

// Visits the shape at each key in turn, as windows[window] sees it.
void sort_shapes(const LocalShapes& shapes, int window,
                 const std::function<void(const SortedShape&)>& visit);

// A row for each part, counting 1 / Shapes::unit.
std::span<const std::int16_t> part_centres(int window);

}  // namespace hwfast
