// What cleaning removed, and why, for a person to see.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/bitmap.hpp"

namespace hwfast {

enum class Reason : std::uint8_t {
  rule,  // Ruled and squared paper, dot grids and the lines of forms.
  border,
  speck,
  print,
  show_through,
  picture,  // Also initials, stamps and maps.
  other_pen,
  outside_regions,
};
inline constexpr std::array reason_names{"rule",         "border",  "speck",     "print",
                                         "show-through", "picture", "other pen", "outside regions"};

// The removed ink within the box. Of boxes that overlap the smallest counts; ink in none is a rule.
struct LeftOut {
  Box box;
  Reason reason;
};

// Both bitmaps have the size of the scan.
struct CleanedPage {
  Bitmap ink;
  // What is no handwriting. Empty (0 x 0) when there was none.
  Bitmap removed;
  std::vector<LeftOut> left_out = {};
};

}  // namespace hwfast
