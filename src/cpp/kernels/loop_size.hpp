// The size of the loops in handwriting, from the runs of paper inside them.
#pragma once

#include "kernels/label.hpp"

namespace hwfast {

// The medians of the gaps, along rows and along columns, that one 8-connected component closes at
// both ends. Of two middle gaps the smaller counts; with no gap the size is 0.
struct LoopSize {
  int width, height;
};

LoopSize loop_size(const Bitmap& ink);

}  // namespace hwfast
