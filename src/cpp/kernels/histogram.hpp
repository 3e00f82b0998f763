// How many pixels of a grey image have each level.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/image.hpp"

namespace hwfast {

using Histogram = std::array<std::int64_t, 256>;

Histogram histogram(GreyView grey);

}  // namespace hwfast
