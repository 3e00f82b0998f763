#include "handwriting/contour_descriptor.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hwfast {

int contour_description_size() { return 2 * 24 * 24; }

std::vector<std::uint8_t> describe_borders(const Contours& borders, const Pose&) {
  std::vector<float> counts(contour_description_size());
  std::vector<Point> points;
  std::vector<int> directions;
  for (int border = 0; border < borders.size(); ++border) {
    points.assign(1, borders.starts[border]);
    for (auto i = borders.offsets[border]; i < borders.offsets[border + 1] - 1; ++i) {
      const Point step = chain_steps[borders.codes[i]];
      points.push_back({points.back().row + step.row, points.back().column + step.column});
    }
    const int n = static_cast<int>(points.size());
    directions.resize(n);
    for (const int reach : {1, 2}) {
      for (int i = 0; i < n; ++i) {
        const Point a = points[i], b = points[(i + 7 * reach) % n];
        const double turns = std::atan2(b.row - a.row, b.column - a.column) / 2 / std::numbers::pi;
        directions[i] = static_cast<int>(turns * 24 + 24.5) % 24;
      }
      for (int i = 0; i < n; ++i) {
        ++counts[((reach - 1) * 24 + directions[i]) * 24 + directions[(i + 7 * reach) % n]];
      }
    }
  }
  const float most = std::max(1.F, *std::max_element(counts.begin(), counts.end()));
  std::vector<std::uint8_t> description;
  for (const float count : counts) description.push_back(255 * std::sqrt(count / most));
  return description;
}

}  // namespace hwfast
