// Tells which way up a page's writing is.
#pragma once

#include <span>

#include "handwriting/geometry/turn_model.hpp"

namespace hwfast {

// The clockwise turn that makes it upright: 0, 90, 180 or 270 degrees. In doubt it is 0.
int find_turn(const Contours& contours, const SkewAndScale& geometry,
              std::span<const Term> model = turn_model);

}  // namespace hwfast
