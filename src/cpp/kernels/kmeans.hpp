// Lloyd's k-means.
//
// Samples go to their nearest centre. Then, until none changes centre or `max_iterations` times:
// each empty cluster takes the sample that lies furthest from its own centre, each centre becomes
// the mean of its samples (summed in double precision), and samples are assigned again.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "kernels/coarse.hpp"

namespace hwfast {

// There are no more centres than samples. With a seed, they start as greedy k-means++ picks them
// (Arthur and Vassilvitskii, 2007); without one, as they are given.
void kmeans(Table samples, std::optional<std::uint64_t> seed, int max_iterations,
            ImageView<float> centres, std::span<std::int64_t> nearest);

}  // namespace hwfast
