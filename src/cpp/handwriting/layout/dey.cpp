#include "handwriting/layout/dey.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/components.hpp"
#include "kernels/loop_size.hpp"
#include "kernels/morphology.hpp"

namespace hwfast {

int count_lines_by_column(const Bitmap& ink) {
  const int loop = loop_size(ink).width;
  const Bitmap closed = closing(ink, std::max(1, loop / 2), std::max(1, 2 * loop));
  // Being connected, a component meets every column of its box.
  std::vector<int> met(ink.width() + 1);
  for (const Component& component : measure_components(label_runs(closed))) {
    ++met[component.box.left];
    --met[component.box.right];
  }
  std::partial_sum(met.begin(), met.end(), met.begin());
  return std::ranges::max(met);
}

}  // namespace hwfast
