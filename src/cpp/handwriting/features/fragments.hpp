// Square windows on the components of the ink, after Hasija and Jain.
//
// A set of windows is a bitmap with one window a row: pixel (y, x) is column y * size + x.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/bitmap.hpp"

namespace hwfast {

constexpr int largest_window = 56;

// Cuts each 8-connected component into bands of `size` rows from its top. In a band, a window
// starts at the first column of the component's ink that no window holds yet. It shows no other
// component. Windows come by component, then from the top, then from the left.
Bitmap cut_windows(const Bitmap& ink, int size);

constexpr std::array<int, 4> pattern_spacings{2, 4, 6, 9};
using PatternCounts = std::array<std::array<std::int32_t, 256>, pattern_spacings.size()>;

// For each spacing, counts the patterns of the eight pixels that far from a pixel on the ink's
// edge, in raster order from the lowest bit. Outside a window is paper.
PatternCounts count_patterns(const Bitmap& windows, int size);

}  // namespace hwfast
