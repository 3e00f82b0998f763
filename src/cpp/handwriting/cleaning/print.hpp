// Tells machine print from handwriting, however neat: type stands on one baseline, reaches a few
// fixed heights, and repeats its letters exactly.
#pragma once

#include <span>

#include "handwriting/cleaning/ink_component.hpp"

namespace hwfast::cleaning {

// Drops the components of printed lines, their punctuation included.
void drop_print(std::span<InkComponent> components, const Bitmap& ink);

}  // namespace hwfast::cleaning
