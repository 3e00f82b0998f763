#include "handwriting/features/band_scatter.hpp"

#include <numeric>
#include <utility>
#include <vector>

namespace hwfast {
namespace {

// Limits on the greatest eigenvalue, in units of the noise: for each piece, and for halves a little
// more in all. Tuned so that few of the splits that benchmarks/hands.py accepts are lost.
constexpr double band_limit = 0.0095, half_limit = 0.011, half_allowance = 0.2;

// Sets of pieces that lie next to each other: set i is from ends[i] up to ends[i + 1].
using Ends = std::vector<int>;

// By Gaussian elimination, on the lower triangle.
bool is_positive_definite(std::vector<double> matrix, int size) {
  std::vector<double> column(size);
  for (int k = 0; k < size; ++k) {
    for (int i = k; i < size; ++i) column[i] = matrix[i * size + k];
    if (column[k] <= 0) return false;
    for (int i = k + 1; i < size; ++i) {
      const double factor = column[i] / column[k];
      for (int j = k + 1; j <= i; ++j) matrix[i * size + j] -= factor * column[j];
    }
  }
  return true;
}

// The sums of the correlations between each two sets, without those of a piece with itself.
std::vector<double> block_sums(std::span<const float> correlations, const Ends& ends) {
  const int sets = std::ssize(ends) - 1, count = ends.back();
  std::vector<double> sums(sets * sets);
  for (int i = 0; i < sets; ++i) {
    for (int piece = ends[i]; piece < ends[i + 1]; ++piece) {
      const float* row = &correlations[piece * count];
      for (int j = 0; j < sets; ++j) {
        sums[i * sets + j] += std::accumulate(row + ends[j], row + ends[j + 1], 0.0);
      }
      sums[i * sets + i] -= row[piece];
    }
  }
  return sums;
}

// Whether the scatter between the sets has an eigenvalue over `limit`. `shared` is the correlation
// that is left to a piece with itself when its noise is gone.
bool exceeds(std::vector<double> sums, const Ends& ends, double shared, double limit) {
  const int sets = std::ssize(ends) - 1, count = ends.back();
  const auto size = [&](int i) { return ends[i + 1] - ends[i]; };
  std::vector<double> means(sets);
  double mean = 0;
  for (int i = 0; i < sets; ++i) {
    double* row = &sums[i * sets];
    row[i] += shared * size(i);
    means[i] = std::accumulate(row, row + sets, 0.0) / (count * size(i));
    mean += means[i] * size(i) / count;
  }
  for (int i = 0; i < sets; ++i) {
    double* row = &sums[i * sets];
    for (int j = 0; j <= i; ++j) row[j] = (means[i] + means[j] - mean) * size(i) * size(j) - row[j];
    row[i] += limit * (1 - shared) * size(i);
  }
  return !is_positive_definite(std::move(sums), sets);
}

}  // namespace

bool bands_differ(std::span<const std::int32_t> bands, std::span<const float> correlations) {
  const int count = std::ssize(bands);
  Ends ends{0}, halves{0};
  double pairs = 0;
  for (int end = 1; end <= count; ++end) {
    if (end < count && bands[end] == bands[end - 1]) continue;
    const int size = end - ends.back();
    if (size > 1) halves.push_back(end - size / 2);
    halves.push_back(end);
    ends.push_back(end);
    pairs += size * (size - 1);
  }
  const int sets = std::ssize(ends) - 1;
  if (sets < 2) return false;
  if (pairs == 0) return true;  // A list of single words shows no noise.

  const std::vector<double> sums = block_sums(correlations, ends);
  double shared = 0;
  for (int i = 0; i < sets; ++i) shared += sums[i * sets + i] / pairs;
  return exceeds(sums, ends, shared, band_limit * count) ||
         exceeds(block_sums(correlations, halves), halves, shared,
                 half_allowance + half_limit * count);
}

}  // namespace hwfast
