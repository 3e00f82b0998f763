#include "kernels/kmeans_assignment.hpp"

#include <algorithm>
#include <cmath>

#include "simd/level.hpp"

namespace hwfast {
namespace {

// Further than any two rows are on the grid.
constexpr std::int32_t unknown = 1 << 20;

std::int32_t root(std::int32_t square) {
  return static_cast<std::int32_t>(std::sqrt(static_cast<float>(square)));
}

}  // namespace

Assignment::Assignment(Table samples, const CoarseRows& rounded, const Grid& grid,
                       ImageView<float> centres)
    : samples_(samples),
      rounded_(rounded),
      grid_(grid),
      centres_(centres),
      search_({centres.pixels, centres.height, centres.width, centres.stride}, grid),
      keeps_floors_(samples.width >= 32 && centres.height <= 2 * samples.width),
      own_(samples.height),
      ceilings_(samples.height),
      floors_(search_.panels().places() * (keeps_floors_ ? samples.height : 1), INT32_MAX),
      lowest_floors_(keeps_floors_ ? 0 : samples.height),
      drifts_(centres.height) {}

void Assignment::move(int centre, const float* to) {
  drifts_[centre] += grid_.steps(search_.measure(to, centre).squared_distance);
  std::copy_n(to, centres_.width, centres_.row(centre));
  search_.moved(centre);
}

void Assignment::force(int sample, int centre) {
  own_[sample] = centre;
  ceilings_[sample] = unknown;
}

double Assignment::squared_distance(int sample) const {
  return search_.measure(samples_.row(sample), own_[sample]).squared_distance;
}

void Assignment::update() {
  search_.refresh();
  std::array<int, block_rows> waiting{};
  int count = 0;
  const std::int32_t greatest_drift = std::ranges::max(drifts_);
  for (int sample = 0; sample < samples_.height; ++sample) {
    if (started_) {
      ceilings_[sample] += drifts_[own_[sample]];
      if (keeps_floors_ ? settle_by_floors(sample) : settle_by_lowest_floor(sample, greatest_drift))
        continue;
    }
    waiting[count++] = sample;
    if (count == block_rows) {
      look_at_all(waiting);
      count = 0;
    }
  }
  if (count > 0) look_at_all(std::span(waiting).first(count));
  std::ranges::fill(drifts_, 0);
  started_ = true;
}

std::int32_t* Assignment::floors_of(int sample) {
  return floors_.data() + (keeps_floors_ ? sample * search_.panels().places() : 0);
}

// Drawing a row into the ball shortens its distances by any amount, so then only the exact will do.
std::int32_t Assignment::ceiling_for(int sample, int centre, std::int32_t coarse_steps) const {
  if (grid_.inside(rounded_.length(sample)) && grid_.inside(search_.rounded().length(centre))) {
    return coarse_steps + grid_.slack();
  }
  return grid_.steps(search_.measure(samples_.row(sample), centre).squared_distance);
}

// The sample's own centre is always among them.
std::span<const std::int32_t> Assignment::suspects(int sample) {
  return search_.panels().select(floors_of(sample), ceilings_[sample]);
}

bool Assignment::settle_by_lowest_floor(int sample, std::int32_t greatest_drift) {
  lowest_floors_[sample] -= greatest_drift;
  if (ceilings_[sample] < lowest_floors_[sample]) return true;
  look_at(sample, own_[sample]);
  return ceilings_[sample] < lowest_floors_[sample];
}

// Gives up if so many centres are in question that scoring a whole block is quicker.
bool Assignment::settle_by_floors(int sample) {
  std::int32_t* floors = floors_of(sample);
  const int centres = centres_.height, own = own_[sample];
  for (int centre = 0; centre < centres; ++centre) floors[centre] -= drifts_[centre];
  const auto candidates = suspects(sample);
  if (candidates.size() == 1) return true;
  if (std::ssize(candidates) > centres / 2) return false;
  look_at(sample, own);
  for (const int centre : candidates) {
    if (centre != own && floors[centre] <= ceilings_[sample]) look_at(sample, centre);
  }
  choose(sample);
  return true;
}

void Assignment::look_at(int sample, int centre) {
  const CoarseRows& centres = search_.rounded();
  const std::int32_t dot =
      simd::use<simd::Nearest>().dot(rounded_.row(sample), centres.row(centre), grid_.pairs());
  const std::int32_t steps = root(rounded_.length(sample) + centres.length(centre) - 2 * dot);
  floors_of(sample)[centre] = steps - grid_.slack();
  ceilings_[sample] = std::min(ceilings_[sample], ceiling_for(sample, centre, steps));
}

void Assignment::look_at_all(std::span<const int> samples) {
  Panels& panels = search_.panels();
  Block block{};
  for (int row = 0; row < block_rows; ++row)
    block[row] = rounded_.row(samples[row % samples.size()]);
  panels.score(block);
  const int centres = centres_.height, slack = grid_.slack();
  for (int row = 0; row < std::ssize(samples); ++row) {
    const int sample = samples[row], length = rounded_.length(sample);
    const std::int32_t* scores = panels.scores(row);
    std::int32_t* floors = floors_of(sample);
    for (int centre = 0; centre < centres; ++centre) {
      floors[centre] = root(scores[centre] + length) - slack;
    }
    const int likeliest = panels.select(scores, panels.least(row)).front();
    ceilings_[sample] = ceiling_for(sample, likeliest, floors[likeliest] + slack);
    choose(sample);
    if (keeps_floors_) continue;
    std::int32_t lowest = floors[own_[sample]] = unknown;
    for (int centre = 0; centre < centres; ++centre) lowest = std::min(lowest, floors[centre]);
    lowest_floors_[sample] = lowest;
  }
}

// The ceiling holds for some centre, so it holds for the nearest.
void Assignment::choose(int sample) {
  const auto candidates = suspects(sample);
  own_[sample] = candidates.front();
  if (candidates.size() == 1) return;
  const float* values = samples_.row(sample);
  own_[sample] =
      search_.nearest_of(values, candidates, search_.measure(values, own_[sample])).index;
}

}  // namespace hwfast
