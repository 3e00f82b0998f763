#include "kernels/kmeans.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "kernels/nearest.hpp"
#include "simd/level.hpp"

namespace hwfast {
namespace {

// Draws a block of samples, each as likely as its coarse squared distance from the centres so far,
// and keeps the one that leaves the least sum of those. Whole numbers make this the same anywhere.
std::vector<int> spread_out(const CoarseRows& samples, int count, int pairs, int wanted,
                            std::uint64_t seed) {
  Panels panels(count, pairs);
  for (int i = 0; i < count; ++i) panels.set(i, samples.row(i), samples.length(i));
  std::mt19937_64 random(seed);
  std::vector<std::int32_t> gaps(count, INT32_MAX);
  std::vector<std::int64_t> running(count);
  std::vector<CoarsePair> block(block_rows * pairs);
  std::vector<int> chosen;
  while (std::ssize(chosen) < wanted) {
    std::inclusive_scan(gaps.begin(), gaps.end(), running.begin(), std::plus(), std::int64_t{0});
    std::array<int, block_rows> drawn{};
    for (int row = 0; row < block_rows; ++row) {
      const std::int64_t draw = random() % std::max<std::int64_t>(running.back(), 1);
      drawn[row] = std::upper_bound(running.begin(), running.end() - 1, draw) - running.begin();
      std::copy_n(samples.row(drawn[row]), pairs, block.data() + row * pairs);
    }
    panels.score(block.data());
    const auto gap_with = [&](int row, int i) {
      return std::min(gaps[i], panels.scores(row)[i] + samples.length(drawn[row]));
    };
    std::array<std::int64_t, block_rows> sums{};
    for (int row = 0; row < block_rows; ++row) {
      for (int i = 0; i < count; ++i) sums[row] += gap_with(row, i);
    }
    const int best = std::min_element(sums.begin(), sums.end()) - sums.begin();
    for (int i = 0; i < count; ++i) gaps[i] = gap_with(best, i);
    chosen.push_back(drawn[best]);
  }
  return chosen;
}

class Lloyd {
 public:
  Lloyd(Table samples, const CoarseRows& rounded, const Grid& grid, ImageView<float> centres)
      : samples_(samples),
        rounded_(rounded),
        centres_(centres),
        search_({centres.pixels, centres.height, centres.width, centres.stride}, grid),
        matches_(samples.height, {0, 0}),
        sizes_(centres.height),
        changed_(centres.height, true) {
    sizes_[0] = samples.height;
  }

  int centre_of(int sample) const { return matches_[sample].index; }
  bool settled() const { return std::ranges::count(changed_, true) == 0; }

  void assign() {
    for (int i = 0; i < samples_.height; ++i) {
      if (i % block_rows == 0) search_.screen(rounded_.row(i));
      place(i, search_.decide(i % block_rows, samples_.row(i), rounded_.length(i)));
    }
  }

  void fill_empty_clusters() {
    const auto gain = [&](const Match& match) {
      return sizes_[match.index] > 1 ? match.squared_distance : 0;
    };
    for (int centre = 0; centre < centres_.height; ++centre) {
      if (sizes_[centre] > 0) continue;
      const auto furthest = std::ranges::max_element(matches_, {}, gain);
      if (gain(*furthest) == 0) return;
      place(furthest - matches_.begin(), {centre, 0});
    }
  }

  void move_centres() {
    const auto add_row = simd::use<simd::Nearest>().add_row;
    const std::ptrdiff_t width = centres_.width;
    sums_.assign(centres_.height * width, 0);
    for (int i = 0; i < samples_.height; ++i) {
      const int centre = centre_of(i);
      if (changed_[centre]) add_row(samples_.row(i), width, sums_.data() + centre * width);
    }
    for (int centre = 0; centre < centres_.height; ++centre) {
      if (!changed_[centre] || sizes_[centre] == 0) continue;
      const double* sums = sums_.data() + centre * width;
      for (int x = 0; x < width; ++x) centres_.row(centre)[x] = sums[x] / sizes_[centre];
      search_.moved(centre);
    }
    changed_.assign(centres_.height, false);
  }

 private:
  void place(int sample, Match match) {
    if (const int before = centre_of(sample); before != match.index) {
      --sizes_[before];
      ++sizes_[match.index];
      changed_[before] = changed_[match.index] = true;
    }
    matches_[sample] = match;
  }

  Table samples_;
  const CoarseRows& rounded_;
  ImageView<float> centres_;
  NearestSearch search_;
  std::vector<Match> matches_;
  std::vector<int> sizes_;
  // Clusters that have gained or lost a sample since their centres last moved.
  std::vector<bool> changed_;
  std::vector<double> sums_;
};

}  // namespace

void kmeans(Table samples, std::optional<std::uint64_t> seed, int max_iterations,
            ImageView<float> centres, std::span<std::int64_t> assignment) {
  const Grid grid(samples);
  CoarseRows rounded(samples.height, grid.pairs());
  for (int i = 0; i < samples.height; ++i) rounded.set(i, grid, samples.row(i));
  if (seed) {
    int centre = 0;
    for (const int i : spread_out(rounded, samples.height, grid.pairs(), centres.height, *seed)) {
      std::copy_n(samples.row(i), samples.width, centres.row(centre++));
    }
  }
  Lloyd lloyd(samples, rounded, grid, centres);
  lloyd.assign();
  for (int iteration = 0; iteration < max_iterations && !lloyd.settled(); ++iteration) {
    lloyd.fill_empty_clusters();
    lloyd.move_centres();
    lloyd.assign();
  }
  for (int i = 0; i < samples.height; ++i) assignment[i] = lloyd.centre_of(i);
}

}  // namespace hwfast
