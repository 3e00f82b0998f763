// Where the strokes of a skeleton end and meet, by its connectivity numbers.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast {

// Each has the size of the skeleton, and one pixel for each node.
struct SkeletonNodes {
  Bitmap isolated, ends, branches, crossings;
};

// `pen` is the width that the strokes had. Thinning leaves a crossing as two forks and a short
// bridge, so forks within one and a half pens of the first count as one node, there: a crossing if
// four arms or more leave it. It also leaves spurs: with `drop_spurs`, an arm that ends within one
// pen is none.
SkeletonNodes find_nodes(const Bitmap& skeleton, float pen, bool drop_spurs);

}  // namespace hwfast
