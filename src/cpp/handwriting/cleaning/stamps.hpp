// Finds round and oval stamps, whose lettering would pass for lines of writing.
#pragma once

#include "handwriting/cleaning/ink_component.hpp"

namespace hwfast::cleaning {

// Drops each ring that has small letters all along its inside, and what it holds. A word that was
// circled by hand lies in the middle, and stays.
void drop_stamps(const InkComponents& page);

}  // namespace hwfast::cleaning
