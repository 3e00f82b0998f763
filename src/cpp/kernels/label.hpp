// Two-pass labelling of connected components, on runs.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/runs.hpp"

namespace hwfast {

enum class Connectivity { four = 4, eight = 8 };

// Throws std::invalid_argument unless there are 4 or 8.
Connectivity connectivity_of(int neighbours);

struct LabelledRuns {
  Runs runs;
  // For each run, its component: from 0, in the raster order of their first pixels.
  std::vector<std::int32_t> component;
  int count = 0;
};

LabelledRuns label_runs(const Bitmap& ink, Connectivity connectivity = Connectivity::eight);

// Fills an image of the ink's size with 0 for paper and the component, from 1, for ink.
void paint_labels(const LabelledRuns& labelled, ImageView<std::int32_t> out);

}  // namespace hwfast
