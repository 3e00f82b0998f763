// Box, area and centroid of each component, summed from its runs.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/label.hpp"

namespace hwfast {

struct Component {
  Box box;
  std::int64_t area, row_sum, column_sum;

  double centre_row() const { return static_cast<double>(row_sum) / area; }
  double centre_column() const { return static_cast<double>(column_sum) / area; }
};

std::vector<Component> measure_components(const LabelledRuns& labelled);

}  // namespace hwfast
