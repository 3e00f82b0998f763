// Halftone and dither: greys that a copier or a fax has drawn as dots.
#pragma once

#include <optional>

#include "handwriting/scan.hpp"

namespace hwfast::cleaning {

// The greys that the dots stand for; nothing if the scan is not made of dots.
std::optional<Plane> descreen(GreyView grey);

}  // namespace hwfast::cleaning
