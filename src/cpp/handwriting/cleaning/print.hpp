// Tells machine print from handwriting, however neat: type stands on one baseline, reaches a few
// fixed heights, and repeats its letters exactly.
#pragma once

#include "handwriting/cleaning/ink_component.hpp"

namespace hwfast::cleaning {

// Drops the components of printed lines and titles, their punctuation included. The page may lie
// any way up. On a page that is mostly pictures, short labels go more readily.
void drop_print(const InkComponents& page, bool has_pictures = false);

}  // namespace hwfast::cleaning
