// Otsu's threshold: the grey level that best parts dark from light.
#pragma once

#include "kernels/bitmap.hpp"
#include "kernels/histogram.hpp"

namespace hwfast {

// The lowest level that gives the greatest variance between the pixels at or below it and the
// rest; -1 where there are fewer than two levels to part.
int otsu_threshold(const Histogram& counts);

// Ink at or below Otsu's threshold. A constant image has none.
Bitmap binarize(GreyView grey);

// The same, as 1 and 0 in an image of the same size.
void binarize(GreyView grey, ImageView<std::uint8_t> out);

}  // namespace hwfast
