// The distance from each pixel to the nearest paper, which surrounds the image too.
//
// Each routine fills the whole of an image of the ink's size.
#pragma once

#include <cstdint>
#include <string_view>

#include "kernels/bitmap.hpp"

namespace hwfast {

enum class Metric { euclidean, chessboard, cityblock };

// By its place in that list, or by its name. Both throw std::invalid_argument if there is none.
Metric metric_of(int number);
Metric metric_of(std::string_view name);

// Exact: the float nearest to the true distance.
void distance_transform(const Bitmap& ink, Metric metric, ImageView<float> out);

// The distance where no neighbour has a greater one, and 0 elsewhere. The neighbours are eight
// for chessboard and four for cityblock. Throws std::invalid_argument for euclidean.
void medial_axis(const Bitmap& ink, Metric metric, ImageView<std::int32_t> out);

}  // namespace hwfast
