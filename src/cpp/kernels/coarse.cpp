#include "kernels/coarse.hpp"

#include <algorithm>
#include <cmath>

#include "simd/level.hpp"

namespace hwfast {
namespace {

constexpr int panel_width = simd::Nearest::panel_width;
// Of the ball, in grid steps: squared distances within it fit 31 bits, rounding included.
constexpr double radius = 20000;
// Marks the spare places of the last panel, and exceeds every real score.
constexpr std::int32_t unused = INT32_MAX;

}  // namespace

// The slack is half a step along every axis for each of two rows, and some for floating point.
Grid::Grid(Table typical) : origin_(typical.width), slack_(std::sqrt(typical.width) + 0.01) {
  const auto& routines = simd::use<simd::Nearest>();
  const int count = std::min(typical.height, 64);
  const auto sampled = [&](std::int64_t i) { return typical.row(i * typical.height / count); };
  std::vector<double> sums(typical.width);
  for (int i = 0; i < count; ++i) routines.add_row(sampled(i), typical.width, sums.data());
  for (int x = 0; x < typical.width; ++x) origin_[x] = sums[x] / count;
  double spread = 0;
  for (int i = 0; i < count; ++i) {
    spread += routines.squared_distance(sampled(i), origin_.data(), typical.width) / count;
  }
  if (spread > 0) scale_ = radius / (4 * std::sqrt(spread));
}

std::int32_t Grid::round(const float* row, CoarsePair* out) const {
  const auto& routines = simd::use<simd::Nearest>();
  const int width = static_cast<int>(origin_.size());
  const double length = std::sqrt(routines.squared_distance(row, origin_.data(), width));
  const double factor = length * scale_ > radius ? radius / length : scale_;
  return routines.round_row(row, origin_.data(), width, factor, out);
}

std::int64_t Grid::reach(double squared_distance) const {
  const double steps = std::sqrt(squared_distance) * scale_ + slack_;
  return static_cast<std::int64_t>(std::min(steps * steps + 1, 1e10));
}

Panels::Panels(int count, int pairs)
    : pairs_(pairs),
      lengths_((count + panel_width - 1) / panel_width * panel_width, unused),
      scores_(block_rows * lengths_.size()),
      places_(count),
      storage_(lengths_.size() * pairs + panel_width),
      start_(-reinterpret_cast<std::uintptr_t>(storage_.data()) % 64 / sizeof(CoarsePair)),
      routines_(simd::use<simd::Nearest>()) {}

void Panels::set(int i, const CoarsePair* row, std::int32_t length) {
  const std::ptrdiff_t place = i % panel_width;
  CoarsePair* column = storage_.data() + start_ + (i - place) * pairs_ + place;
  for (int pair = 0; pair < pairs_; ++pair) column[pair * panel_width] = row[pair];
  lengths_[i] = length;
}

void Panels::score(const CoarsePair* block) {
  routines_.score_block(block, pairs_, storage_.data() + start_, lengths_.data(),
                        std::ssize(lengths_), scores_.data(), least_.data());
}

std::span<const std::int32_t> Panels::up_to(int row, std::int64_t limit) {
  const auto capped = static_cast<std::int32_t>(std::min<std::int64_t>(limit, unused - 1));
  const int found = routines_.select(scores(row), std::ssize(lengths_), capped, places_.data());
  return std::span(places_).first(found);
}

}  // namespace hwfast
