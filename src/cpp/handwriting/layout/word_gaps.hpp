// Groups the components of each line into words, by the gaps between them.
#pragma once

#include <span>
#include <vector>

#include "handwriting/layout/lines.hpp"

namespace hwfast {

struct LineWords {
  // Words are numbered from the left; -1 is for a component that belongs to none.
  std::vector<int> word_of_component;
  int count = 0;
};

// One answer for each line. The gap that parts words is learnt from the page as a whole.
std::vector<LineWords> group_words(std::span<const LineInk> lines, const DeskewedInk& page);

}  // namespace hwfast
