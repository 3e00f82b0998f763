// Erases one rule and mends the strokes that cross or touch it.
#pragma once

#include <vector>

#include "handwriting/cleaning/track.hpp"

namespace hwfast::cleaning {

// The pixels that a rule covers: a span across the sheet for each place from `first` on.
struct Band {
  int first;
  std::vector<Run> spans;
  int thickest;              // Anything thicker holds some writing.
  std::vector<int> touched;  // The places where something touches the rule.

  int size() const { return static_cast<int>(spans.size()); }
};

// Erases a rule, given by 16 observations or more, where nothing touches it.
Band erase_bare_rule(Sheet& sheet, const Track& rule);

// Erases the rest, and draws again what the strokes on either side say lay beneath.
void mend_strokes(Sheet& sheet, const Band& band, int pen);

}  // namespace hwfast::cleaning
