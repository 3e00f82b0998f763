// Lloyd's k-means.
//
// Samples go to their nearest centre. Then, until none changes centre or `max_iterations` times:
// each empty cluster takes the sample that lies furthest from its own centre, each centre becomes
// the mean of its samples (summed in double precision), and samples are assigned again.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/image.hpp"

namespace hwfast {

// Returns the k centres, row after row. They begin as the k rows of `start`, or else as greedy
// k-means++ picks them with the seed (Arthur and Vassilvitskii, 2007). Throws std::invalid_argument
// unless the tables are finite and equally wide, k is from 1 to the number of samples, and
// `max_iterations` is not negative.
std::vector<float> kmeans(Table samples, int k, std::uint64_t seed, std::optional<Table> start,
                          int max_iterations, std::span<std::int64_t> nearest);

}  // namespace hwfast
