#include "handwriting/features/local_shapes.hpp"

#include <algorithm>
#include <numeric>

#include "simd/level.hpp"

namespace hwfast {
namespace {

using simd::DirectionField;

// Closer keys, or more of them, add time and next to nothing else.
constexpr float edgels_a_key = 1.6F;
constexpr std::int64_t most_keys = 3000;

// A window reaches `cells` nodes each way. A sweep holds three rows more on either side.
static_assert(std::ranges::all_of(windows, [](Window window) {
  return window.cells * window.cell / 2 < Outline::margin &&
         2 * (window.cells + 3) <= DirectionField::rows;
}));

// A counting sort.
std::vector<Edgel> by_row(const std::vector<Edgel>& edgels, float last_row) {
  std::vector<int> starts(static_cast<int>(last_row) + 2);
  for (const Edgel& edgel : edgels) ++starts[static_cast<int>(edgel.row) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Edgel> sorted(edgels.size());
  for (const Edgel& edgel : edgels) sorted[starts[static_cast<int>(edgel.row)]++] = edgel;
  return sorted;
}

// A line of nodes starts on a cache line's boundary or its middle, so that no node straddles two.
float* aligned(std::vector<float>& room) {
  return room.data() + -reinterpret_cast<std::uintptr_t>(room.data()) % 32 / sizeof(float);
}

}  // namespace

LocalShapes::LocalShapes(const Outline& outline)
    : edgels_(by_row(outline.edgels(), outline.extent().row)), width_(outline.extent().column) {
  const std::int64_t all = std::ssize(edgels_);
  const std::int64_t count = std::min<std::int64_t>(all / edgels_a_key, most_keys);
  keys_.resize(count);
  for (std::int64_t i = 0; i < count; ++i) keys_[i] = outline.edgels()[i * all / count];
  keys_ = by_row(keys_, outline.extent().row);
}

LocalShapes::Sweep::Sweep(const LocalShapes& shapes, Window window)
    : routines_(simd::use<simd::Shapes>()),
      window_(window),
      key_(shapes.keys_.data()),
      oldest_(shapes.edgels_.data()),
      newest_(oldest_),
      end_(oldest_ + shapes.edgels_.size()) {
  const float density = 2 / window.cell;
  const int columns = static_cast<int>(shapes.width_ * density) + window.cells + 2;
  weights_.resize((DirectionField::rows * columns + 1) * DirectionField::directions);
  field_ = {aligned(weights_), columns, density};
}

void LocalShapes::Sweep::next(std::int16_t* roots) {
  const Edgel key = *key_++;
  const int row = static_cast<int>(key.row * field_.density + 0.5F);
  const int column = static_cast<int>(key.column * field_.density + 0.5F);
  const auto first_from = [&](const Edgel* edgel, int node_row) {
    const float pixel_row = static_cast<int>(node_row * window_.cell / 2) + 1;
    while (edgel != end_ && edgel->row < pixel_row) ++edgel;
    return edgel;
  };
  // Within one row of pixels the keys are in no order, so the next may lie a node higher.
  const Edgel* needed = first_from(oldest_, row - window_.cells - 3);
  if (needed != oldest_) routines_.erase(field_, oldest_, std::min(needed, newest_));
  oldest_ = needed;
  const Edgel* fresh = std::max(needed, newest_);
  newest_ = first_from(fresh, row + window_.cells + 1);
  if (newest_ != fresh) routines_.splat(field_, fresh, newest_);
  routines_.root_histogram(field_, row, column, window_.cells, roots);
}

}  // namespace hwfast
