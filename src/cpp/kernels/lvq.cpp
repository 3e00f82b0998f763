#include "kernels/lvq.hpp"

#include <cmath>
#include <limits>
#include <stdexcept>
#include <vector>

#include "kernels/nearest.hpp"

namespace hwfast {

void lvq_epoch(Table samples, std::span<const std::int64_t> labels, ImageView<float> prototypes,
               std::span<const std::int64_t> prototype_labels, double first_rate,
               double last_rate) {
  const Table current{prototypes.pixels, prototypes.height, prototypes.width, prototypes.stride};
  const Grid grid(current);
  NearestSearch search(current, grid);
  std::vector<float> next(samples.width);
  search.each(samples, [&](int i, Match match) {
    const auto rate =
        static_cast<float>(first_rate + (last_rate - first_rate) * i / samples.height);
    const float step = labels[i] == prototype_labels[match.index] ? rate : -rate;
    const float* sample = samples.row(i);
    float* prototype = prototypes.row(match.index);
    int finite = 0;
    for (int x = 0; x < samples.width; ++x) {
      next[x] = prototype[x] + step * (sample[x] - prototype[x]);
      finite += std::abs(next[x]) <= std::numeric_limits<float>::max() ? 1 : 0;
    }
    if (finite < samples.width) {
      throw std::domain_error("a prototype left the range of float32; lower the learning_rate");
    }
    std::copy(next.begin(), next.end(), prototype);
    search.moved(match.index);
  });
}

}  // namespace hwfast
