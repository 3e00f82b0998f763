// Finds the handwriting in a grey scan.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast {

// Both have the size of the scan.
struct CleanedPage {
  Bitmap ink;
  // Components that are no handwriting. Empty (0 x 0) when there were none.
  Bitmap removed;
};

CleanedPage clean(GreyView grey);

}  // namespace hwfast
