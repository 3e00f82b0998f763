// Where the strokes of a skeleton end and meet.
#pragma once

#include <vector>

#include "kernels/bitmap.hpp"

namespace hwfast {

struct SkeletonNodes {
  std::vector<Point> isolated, ends, branches, crossings;
};

// Thinning leaves a crossing as two forks and a short bridge, so forks within `reach` pixels of the
// first of them count as one node, there: a crossing if four arms or more leave it.
SkeletonNodes find_nodes(const Bitmap& skeleton, int reach);

}  // namespace hwfast
