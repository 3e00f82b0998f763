// The description of a page by the shapes of its borders.
#pragma once

#include <cstdint>
#include <vector>

#include "handwriting/pose.hpp"

namespace hwfast {

// The length of every description, in bytes.
int contour_description_size();

std::vector<std::uint8_t> describe_borders(const Contours& borders, const Pose& pose);

}  // namespace hwfast
