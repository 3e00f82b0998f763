// Medians and other quantiles, of lists and of histograms, and the smoothing of histograms.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <ranges>
#include <vector>

namespace hwfast {

// The value that would stand at `rank` if the list were sorted.
template <class Value>
Value nth_value(std::vector<Value> values, std::ptrdiff_t rank) {
  std::ranges::nth_element(values, values.begin() + rank);
  return values[rank];
}

// Of two middle values, the greater. The list must not be empty.
template <class Value>
Value median(const std::vector<Value>& values) {
  return nth_value(values, std::ssize(values) / 2);
}

template <class Weights>
auto total_weight(const Weights& weights) {
  return std::accumulate(weights.begin(), weights.end(), std::ranges::range_value_t<Weights>{});
}

// The first bin of a histogram at which the weights add up to `amount`.
template <class Weights, class Amount>
int bin_reaching(const Weights& weights, Amount amount) {
  int bin = 0;
  while (bin + 1 < std::ssize(weights) && (amount -= weights[bin]) > 0) ++bin;
  return bin;
}

template <class Weights, class Share>
int quantile_bin(const Weights& weights, Share share) {
  return bin_reaching(weights, total_weight(weights) * share);
}

// A Gaussian blur over cells that lie `step` apart, with paper beyond both ends.
inline std::vector<float> blurred(const std::vector<float>& cells, int step, float sigma) {
  const int radius = static_cast<int>(2.5F * sigma) + 1;
  std::vector<float> padded(cells.size() + 2 * radius * step), smooth = cells;
  std::ranges::copy(cells, padded.begin() + radius * step);
  for (int offset = 1; offset <= radius; ++offset) {
    const float weight = std::exp(-0.5F * offset * offset / (sigma * sigma));
    const float* before = &padded[(radius - offset) * step];
    const float* after = &padded[(radius + offset) * step];
    for (int i = 0; i < std::ssize(cells); ++i) smooth[i] += weight * (before[i] + after[i]);
  }
  return smooth;
}

}  // namespace hwfast
