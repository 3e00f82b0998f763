#include "handwriting/clean.hpp"

#include "kernels/threshold.hpp"

namespace hwfast {

CleanedPage clean(GreyView grey) { return {binarize(grey), Bitmap()}; }

}  // namespace hwfast
