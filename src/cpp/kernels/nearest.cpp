#include "kernels/nearest.hpp"

#include <numeric>

#include "simd/level.hpp"

namespace hwfast {

NearestSearch::NearestSearch(Table prototypes, const Grid& grid)
    : prototypes_(prototypes),
      grid_(grid),
      panels_(prototypes.height, grid.pairs()),
      rounded_(1, grid.pairs()),
      stale_(prototypes.height) {
  std::iota(stale_.begin(), stale_.end(), 0);
}

void NearestSearch::screen(const CoarsePair* block) {
  for (const int prototype : stale_) {
    rounded_.set(0, grid_, prototypes_.row(prototype));
    panels_.set(prototype, rounded_.row(0), rounded_.length(0));
  }
  stale_.clear();
  panels_.score(block);
}

Match NearestSearch::decide(int row, const float* sample, std::int32_t coarse_length) {
  const auto squared_distance = simd::use<simd::Nearest>().squared_distance;
  const auto match = [&](int prototype) -> Match {
    return {prototype, squared_distance(sample, prototypes_.row(prototype), prototypes_.width)};
  };
  const int likeliest = panels_.up_to(row, panels_.least(row)).front();
  Match best = match(likeliest);
  const auto consider = [&](int prototype) {
    if (prototype == likeliest) return;
    const Match other = match(prototype);
    if (other.squared_distance < best.squared_distance ||
        (other.squared_distance == best.squared_distance && prototype < best.index)) {
      best = other;
    }
  };
  for (const int prototype : stale_) consider(prototype);
  const std::int64_t limit = grid_.reach(best.squared_distance) - coarse_length;
  for (const int prototype : panels_.up_to(row, limit)) consider(prototype);
  return best;
}

void nearest_prototypes(Table samples, Table prototypes, std::span<std::int64_t> indices,
                        std::span<double> squared_distances) {
  const Grid grid(prototypes);
  NearestSearch(prototypes, grid).each(samples, [&](int i, Match match) {
    indices[i] = match.index;
    squared_distances[i] = match.squared_distance;
  });
}

}  // namespace hwfast
