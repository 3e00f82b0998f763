// Erases one rule and mends the strokes that cross or touch it.
#pragma once

#include "handwriting/clean_track.hpp"

namespace hwfast::cleaning {

// Erases the rule only where nothing touches it.
void erase_bare_rule(Sheet& sheet, const Track& rule);

// Erases all of it, and draws again what the strokes on either side say lay beneath.
void erase_rule(Sheet& sheet, const Track& rule, int pen);

}  // namespace hwfast::cleaning
