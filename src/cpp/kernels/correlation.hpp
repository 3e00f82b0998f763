// Pearson's correlation between binary patches, each given as one row of a bitmap:
// (n11 n00 - n10 n01) / sqrt((n11 + n10)(n01 + n00)(n11 + n01)(n10 + n00)), or 0 where either
// patch is constant.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/bitmap.hpp"

namespace hwfast {

// What each of the two kernels checks first, for a caller who has yet to find room for its results.
// Both throw std::invalid_argument if the widths differ, and the second also if `b` has no patches.
void check_pairs(const Bitmap& a, const Bitmap& b);
void check_choices(const Bitmap& a, const Bitmap& b);

// Writes a row for each patch of `a`, with a column for each of `b`.
void binary_correlation(const Bitmap& a, const Bitmap& b, ImageView<float> out);

// For each patch of `a`, its greatest correlation and the first patch of `b` that gives it.
void best_correlation(const Bitmap& a, const Bitmap& b, std::span<float> scores,
                      std::span<std::int64_t> indices);

}  // namespace hwfast
