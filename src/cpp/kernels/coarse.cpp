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
Grid::Grid(Table typical)
    : origin_(typical.width), slack_(static_cast<int>(std::sqrt(typical.width)) + 3) {
  const auto& routines = simd::use<simd::Nearest>();
  const int count = std::min(typical.height, 64);
  const auto sampled = [&](std::int64_t i) { return typical.row(i * typical.height / count); };
  std::vector<double> sums(typical.width);
  for (int i = 0; i < count; ++i) routines.add_row(sampled(i), 1, typical.width, sums.data());
  for (int x = 0; x < typical.width; ++x) origin_[x] = sums[x] / count;
  double mean = 0, most = 0;
  for (int i = 0; i < count; ++i) {
    const double square = routines.squared_distance(sampled(i), origin_.data(), typical.width);
    mean += square / count;
    most = std::max(most, square);
  }
  // The ball holds nearly all rows, but does not stretch to an outlier.
  if (most > 0) scale_ = radius / std::sqrt(std::min(1.4 * most, 16 * mean));
}

std::int32_t Grid::round(const float* row, CoarsePair* out) const {
  const auto& routines = simd::use<simd::Nearest>();
  const int width = static_cast<int>(origin_.size());
  const double length = std::sqrt(routines.squared_distance(row, origin_.data(), width));
  const double factor = length * scale_ > radius ? radius / length : scale_;
  return routines.round_row(row, origin_.data(), width, factor, out);
}

bool Grid::inside(std::int32_t length) const {
  return length < (radius - slack_) * (radius - slack_);
}

std::int32_t Grid::steps(double squared_distance) const {
  // Beyond the ball's diameter, one distance is as good as another.
  return static_cast<std::int32_t>(std::min(std::sqrt(squared_distance) * scale_ + 1, 4 * radius));
}

Panels::Panels(int count, int pairs)
    : pairs_(pairs),
      lengths_((count + panel_width - 1) / panel_width * panel_width, unused),
      scores_(block_rows * lengths_.size()),
      selected_(count),
      storage_(lengths_.size() * pairs + panel_width),
      start_(-reinterpret_cast<std::uintptr_t>(storage_.data()) % 64 / sizeof(CoarsePair)),
      routines_(simd::use<simd::Nearest>()) {}

void Panels::set(int i, const CoarsePair* row, std::int32_t length) {
  const std::ptrdiff_t place = i % panel_width;
  CoarsePair* column = storage_.data() + start_ + (i - place) * pairs_ + place;
  for (int pair = 0; pair < pairs_; ++pair) column[pair * panel_width] = row[pair];
  lengths_[i] = length;
}

void Panels::score(const Block& block) {
  routines_.score_block(block.data(), pairs_, storage_.data() + start_, lengths_.data(), places(),
                        scores_.data(), least_.data());
}

void Panels::score(const Block& block, std::int32_t* scores, std::int32_t* least) const {
  simd::use<simd::Nearest>().score_block(block.data(), pairs_, storage_.data() + start_,
                                         lengths_.data(), places(), scores, least);
}

std::span<const std::int32_t> Panels::select(const std::int32_t* values, std::int64_t limit) {
  const auto capped = static_cast<std::int32_t>(std::min<std::int64_t>(limit, unused - 1));
  const int found = routines_.select(values, places(), capped, selected_.data());
  return std::span(selected_).first(found);
}

}  // namespace hwfast
