#include "kernels/components.hpp"

#include <algorithm>

namespace hwfast {

std::vector<Component> measure_components(const LabelledRuns& labelled) {
  std::vector<Component> components(labelled.count, {{INT32_MAX, INT32_MAX, 0, 0}, 0, 0, 0});
  const auto& [runs, row_starts] = labelled.runs;
  for (int y = 0; y < labelled.runs.height(); ++y) {
    for (int i = row_starts[y]; i < row_starts[y + 1]; ++i) {
      auto& [box, area, row_sum, column_sum] = components[labelled.component[i]];
      const auto [begin, end] = runs[i];
      const std::int64_t length = end - begin;
      box = {std::min(box.top, y), std::min(box.left, begin), y + 1, std::max(box.right, end)};
      area += length;
      row_sum += length * y;
      column_sum += length * (std::int64_t{begin} + end - 1) / 2;
    }
  }
  return components;
}

}  // namespace hwfast
