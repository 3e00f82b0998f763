// Pearson's correlation between binary patches, each given as one row of a bitmap:
// (n11 n00 - n10 n01) / sqrt((n11 + n10)(n01 + n00)(n11 + n01)(n10 + n00)), or 0 where either
// patch is constant. Bitmaps of different widths throw std::invalid_argument.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/bitmap.hpp"

namespace hwfast {

// Writes a row for each patch of `a`, with a column for each of `b`.
void binary_correlation(const Bitmap& a, const Bitmap& b, ImageView<float> out);

// For each patch of `a`, its greatest correlation and the first patch of `b` that gives it.
// Throws std::invalid_argument if `b` has none.
void best_correlation(const Bitmap& a, const Bitmap& b, std::span<float> scores,
                      std::span<std::int64_t> indices);

}  // namespace hwfast
