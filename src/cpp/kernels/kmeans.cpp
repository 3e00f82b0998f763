#include "kernels/kmeans.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "kernels/arguments.hpp"
#include "kernels/kmeans_assignment.hpp"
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
  std::vector<int> chosen;
  while (std::ssize(chosen) < wanted) {
    std::inclusive_scan(gaps.begin(), gaps.end(), running.begin(), std::plus(), std::int64_t{0});
    std::array<int, block_rows> drawn{};
    Block block{};
    for (int row = 0; row < block_rows; ++row) {
      const std::int64_t draw = random() % std::max<std::int64_t>(running.back(), 1);
      drawn[row] = std::upper_bound(running.begin(), running.end() - 1, draw) - running.begin();
      block[row] = samples.row(drawn[row]);
    }
    panels.score(block);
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

// The size of each cluster and the sum of its samples.
class Clusters {
 public:
  Clusters(Table samples, int count)
      : samples_(samples),
        counted_in_(samples.height, -1),
        sizes_(count),
        sums_(count * std::ptrdiff_t{samples.width}),
        changed_(count),
        rounded_(count) {}

  // Takes in the samples that have changed cluster, and tells whether there were any.
  bool follow(std::span<const int> assignment) {
    bool any = false;
    for (int i = 0; i < samples_.height; ++i) {
      if (assignment[i] == counted_in_[i]) continue;
      if (counted_in_[i] >= 0) count(i, counted_in_[i], -1);
      counted_in_[i] = assignment[i];
      count(i, assignment[i], 1);
      any = true;
    }
    return any;
  }

  void fill_empty(Assignment& assignment) {
    if (std::ranges::count(sizes_, 0) == 0) return;
    std::vector<double> gains(samples_.height);
    for (int i = 0; i < samples_.height; ++i) gains[i] = assignment.squared_distance(i);
    for (int cluster = 0; cluster < std::ssize(sizes_); ++cluster) {
      if (sizes_[cluster] > 0) continue;
      for (int i = 0; i < samples_.height; ++i) gains[i] *= sizes_[counted_in_[i]] > 1 ? 1 : 0;
      const int furthest = std::ranges::max_element(gains) - gains.begin();
      if (gains[furthest] == 0) return;
      assignment.force(furthest, cluster);
      follow(assignment.centres());
    }
  }

  // Calls move(cluster, mean) for each cluster that has changed since the last call.
  template <class Move>
  void each_new_mean(Move move) {
    recount_rounded();
    std::vector<float> mean(samples_.width);
    for (int cluster = 0; cluster < std::ssize(sizes_); ++cluster) {
      if (!changed_[cluster] || sizes_[cluster] == 0) continue;
      const double* sums = sums_of(cluster);
      for (int x = 0; x < samples_.width; ++x) mean[x] = sums[x] / sizes_[cluster];
      move(cluster, mean.data());
      changed_[cluster] = false;
    }
  }

 private:
  double* sums_of(int cluster) { return sums_.data() + cluster * std::ptrdiff_t{samples_.width}; }

  void add(int sample, int cluster, int sign) {
    const auto add_row = simd::use<simd::Nearest>().add_row;
    if (!add_row(samples_.row(sample), sign, samples_.width, sums_of(cluster))) {
      rounded_[cluster] = true;
    }
  }

  void count(int sample, int cluster, int sign) {
    sizes_[cluster] += sign;
    changed_[cluster] = true;
    if (!rounded_[cluster]) add(sample, cluster, sign);
  }

  // Sums of floats are nearly always exact in a double. One that is not starts afresh, or an
  // outlier that has left the cluster would leave its rounding error behind.
  void recount_rounded() {
    std::vector<bool> afresh(sizes_.size());
    for (int cluster = 0; cluster < std::ssize(sizes_); ++cluster) {
      if (!rounded_[cluster] || !changed_[cluster]) continue;
      afresh[cluster] = true;
      rounded_[cluster] = false;
      std::fill_n(sums_of(cluster), samples_.width, 0);
    }
    for (int i = 0; i < samples_.height; ++i) {
      if (afresh[counted_in_[i]]) add(i, counted_in_[i], 1);
    }
  }

  Table samples_;
  std::vector<int> counted_in_, sizes_;
  std::vector<double> sums_;
  std::vector<bool> changed_, rounded_;
};

void check_arguments(Table samples, int k, std::optional<Table> start, int max_iterations) {
  if (k < 1) refuse("k", "be at least 1", text_of(k));
  if (k > samples.height) {
    refuse("k", "be smaller: there are only " + text_of(samples.height) + " samples");
  }
  if (max_iterations < 0) refuse("max_iterations", "be at least 0", text_of(max_iterations));
  check_finite("samples", samples);
  if (!start) return;
  if (start->height != k || start->width != samples.width) {
    refuse("start", "have the shape " + shape_text(k, samples.width),
           shape_text(start->height, start->width));
  }
  check_finite("the start centres", *start);
}

}  // namespace

std::vector<float> kmeans(Table samples, int k, std::uint64_t seed, std::optional<Table> start,
                          int max_iterations, std::span<std::int64_t> nearest) {
  check_arguments(samples, k, start, max_iterations);
  std::vector<float> numbers(k * samples.stride);
  const ImageView<float> centres{numbers.data(), k, samples.width, samples.stride};
  const Grid grid(samples);
  CoarseRows rounded(samples.height, grid.pairs());
  for (int i = 0; i < samples.height; ++i) rounded.set(i, grid, samples.row(i));
  if (start) {
    std::copy_n(start->pixels, numbers.size(), numbers.begin());
  } else {
    int centre = 0;
    for (const int i : spread_out(rounded, samples.height, grid.pairs(), k, seed)) {
      std::copy_n(samples.row(i), samples.width, centres.row(centre++));
    }
  }
  Assignment assignment(samples, rounded, grid, centres);
  Clusters clusters(samples, k);
  assignment.update();
  for (int done = 0; done < max_iterations && clusters.follow(assignment.centres()); ++done) {
    clusters.fill_empty(assignment);
    clusters.each_new_mean([&](int cluster, const float* mean) { assignment.move(cluster, mean); });
    assignment.update();
  }
  std::ranges::copy(assignment.centres(), nearest.begin());
  return numbers;
}

}  // namespace hwfast
