#include "kernels/nearest.hpp"

#include <numeric>

#include "kernels/arguments.hpp"
#include "simd/level.hpp"

namespace hwfast {

NearestSearch::NearestSearch(Table prototypes, const Grid& grid)
    : prototypes_(prototypes),
      grid_(grid),
      panels_(prototypes.height, grid.pairs()),
      rounded_(prototypes.height, grid.pairs()),
      stale_(prototypes.height) {
  std::iota(stale_.begin(), stale_.end(), 0);
}

void NearestSearch::refresh() {
  for (const int prototype : stale_) {
    rounded_.set(prototype, grid_, prototypes_.row(prototype));
    panels_.set(prototype, rounded_.row(prototype), rounded_.length(prototype));
  }
  stale_.clear();
}

Match NearestSearch::measure(const float* sample, int prototype) const {
  const auto squared_distance = simd::use<simd::Nearest>().squared_distance;
  return {prototype, squared_distance(sample, prototypes_.row(prototype), prototypes_.width)};
}

Match NearestSearch::nearest_of(const float* sample, std::span<const std::int32_t> others,
                                Match best) const {
  for (const int prototype : others) {
    if (prototype == best.index) continue;
    const Match other = measure(sample, prototype);
    if (other.squared_distance < best.squared_distance ||
        (other.squared_distance == best.squared_distance && prototype < best.index)) {
      best = other;
    }
  }
  return best;
}

Match NearestSearch::decide(int row, const float* sample, std::int32_t coarse_length) {
  const std::int32_t* scores = panels_.scores(row);
  const int likeliest = panels_.select(scores, panels_.least(row)).front();
  const Match best = nearest_of(sample, stale_, measure(sample, likeliest));
  const std::int64_t reach = grid_.steps(best.squared_distance) + grid_.slack();
  return nearest_of(sample, panels_.select(scores, reach * reach - coarse_length), best);
}

void nearest_prototypes(Table samples, Table prototypes, std::span<std::int64_t> indices,
                        std::span<double> squared_distances) {
  check_samples_and_prototypes(samples, prototypes);
  const Grid grid(prototypes);
  NearestSearch(prototypes, grid).each(samples, [&](int i, Match match) {
    indices[i] = match.index;
    squared_distances[i] = match.squared_distance;
  });
}

}  // namespace hwfast
