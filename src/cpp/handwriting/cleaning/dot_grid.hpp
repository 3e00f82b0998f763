// Erases the dots of dotted paper, also where they touch the writing.
#pragma once

#include <span>

#include "handwriting/cleaning/ink_component.hpp"

namespace hwfast::cleaning {

// Whether there was a grid; if so, the page no longer has these components. The grid may have any
// pitch and angle, be square or triangular, and bend a little.
bool erase_dot_grid(CleanedPage& page, std::span<const InkComponent> components);

}  // namespace hwfast::cleaning
