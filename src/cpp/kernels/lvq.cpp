#include "kernels/lvq.hpp"

#include <cmath>
#include <limits>
#include <stdexcept>

#include "kernels/arguments.hpp"
#include "kernels/nearest.hpp"

namespace hwfast {
namespace {

void check_labels(const char* name, std::span<const std::int64_t> labels, Table table) {
  if (std::ssize(labels) == table.height) return;
  refuse(name,
         "have the shape (" + text_of(table.height) + ",), not (" + text_of(labels.size()) + ",)");
}

void check_rate(const char* name, double rate) {
  if (!(rate >= 0 && rate <= 1)) refuse(name, "be from 0 to 1", text_of(rate));
}

}  // namespace

std::vector<float> lvq_epoch(Table samples, std::span<const std::int64_t> labels, Table prototypes,
                             std::span<const std::int64_t> prototype_labels, double learning_rate,
                             double final_rate) {
  check_samples_and_prototypes(samples, prototypes);
  check_labels("labels", labels, samples);
  check_labels("prototype_labels", prototype_labels, prototypes);
  check_rate("learning_rate", learning_rate);
  check_rate("final_rate", final_rate);

  std::vector<float> moved(prototypes.row(0), prototypes.row(prototypes.height));
  const Table current{moved.data(), prototypes.height, prototypes.width, prototypes.stride};
  const Grid grid(current);
  NearestSearch search(current, grid);
  std::vector<float> next(samples.width);
  search.each(samples, [&](int i, Match match) {
    const auto rate =
        static_cast<float>(learning_rate + (final_rate - learning_rate) * i / samples.height);
    const float step = labels[i] == prototype_labels[match.index] ? rate : -rate;
    const float* sample = samples.row(i);
    float* prototype = moved.data() + match.index * current.stride;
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
  return moved;
}

}  // namespace hwfast
