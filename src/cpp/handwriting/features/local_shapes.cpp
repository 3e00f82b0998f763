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
static_assert(most_keys * simd::Shapes::whole <= INT32_MAX, "a part's mass is summed in 32 bits");

// A window reaches `cells` nodes each way. A sweep holds three rows more on either side.
static_assert(std::ranges::all_of(windows, [](Window window) {
  return window.cells * window.cell / 2 < Outline::margin &&
         2 * (window.cells + 3) <= DirectionField::rows;
}));

// For each pixel along an axis, and one past the last, how many edgels lie before it.
std::vector<int> counts_before(const std::vector<Edgel>& edgels, float Edgel::* axis, float last) {
  std::vector<int> counts(static_cast<int>(last) + 2);
  for (const Edgel& edgel : edgels) ++counts[static_cast<int>(edgel.*axis) + 1];
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts;
}

// A counting sort.
std::vector<Edgel> by_row(const std::vector<Edgel>& edgels, std::vector<int> starts) {
  std::vector<Edgel> sorted(edgels.size());
  for (const Edgel& edgel : edgels) sorted[starts[static_cast<int>(edgel.row)]++] = edgel;
  return sorted;
}

// Nodes start on a cache line's boundary or its middle, so that none straddles two.
float* aligned(std::vector<float>& room) {
  return &room[-reinterpret_cast<std::uintptr_t>(room.data()) % 32 / sizeof(float)];
}

}  // namespace

LocalShapes::LocalShapes(const Outline& outline)
    : row_starts_(counts_before(outline.edgels(), &Edgel::row, outline.extent().row)),
      edgels_(by_row(outline.edgels(), row_starts_)),
      width_(outline.extent().column) {
  const std::int64_t all = std::ssize(edgels_);
  const std::int64_t count = std::min<std::int64_t>(all / edgels_a_key, most_keys);
  keys_.resize(count);
  for (std::int64_t i = 0; i < count; ++i) keys_[i] = outline.edgels()[i * all / count];
  keys_ = by_row(keys_, counts_before(keys_, &Edgel::row, outline.extent().row));
}

std::vector<std::uint8_t> LocalShapes::strips(int count) const {
  const auto before = counts_before(keys_, &Edgel::column, width_);
  std::vector<std::uint8_t> places(keys_.size());
  for (int strip = 1; strip < count && !keys_.empty(); ++strip) {
    // The counts tell in which column of pixels a strip starts, so only that one is sorted.
    const int rank = std::ssize(keys_) * strip / count;
    const int pixel = std::ranges::upper_bound(before, rank) - before.begin() - 1;
    std::vector<float> columns;
    for (const Edgel& key : keys_) {
      if (static_cast<int>(key.column) == pixel) columns.push_back(key.column);
    }
    std::ranges::sort(columns);
    const float start = columns[rank - before[pixel]];
    std::ranges::transform(keys_, places, places.begin(), [&](const Edgel& key, int place) {
      return place + (key.column >= start);
    });
  }
  return places;
}

const Edgel* LocalShapes::first_from(int row) const {
  return edgels_.data() + row_starts_[std::clamp<int>(row, 0, row_starts_.size() - 1)];
}

LocalShapes::Sweep::Sweep(const LocalShapes& shapes, Window window)
    : shapes_(shapes),
      routines_(simd::use<simd::Shapes>()),
      window_(window),
      key_(shapes.keys_.data()),
      oldest_(shapes.edgels_.data()),
      newest_(oldest_) {
  const float density = 2 / window.cell;
  const int columns = static_cast<int>(shapes.width_ * density) + window.cells + 2;
  weights_.resize((DirectionField::rows * columns + 1) * DirectionField::directions);
  field_ = {aligned(weights_), columns, density};
}

void LocalShapes::Sweep::next(std::int16_t* roots) {
  const Edgel key = *key_++;
  const auto nearest_node = [&](float place) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): places are positive, and lround is a call
    return static_cast<int>(place * field_.density + 0.5F);
  };
  const int row = nearest_node(key.row), column = nearest_node(key.column);
  const auto first_from = [&](const Edgel* edgel, int node_row) {
    return std::max(edgel, shapes_.first_from(static_cast<int>(node_row * window_.cell / 2) + 1));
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
