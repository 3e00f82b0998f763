// The blank lane between two columns of writing, or between the pages of an opening.
#pragma once

#include <optional>

#include "handwriting/layout/deskewed_ink.hpp"

namespace hwfast {

struct Gutter {
  float along, lean;
  // How far down it runs. Above and below, lines may cross it.
  Extent down;

  // Its middle, at a level.
  float along_at(float level) const { return along + lean * level; }
};

// The plainest gutter that has lines of some length on both sides. `pitch` is from line to line.
std::optional<Gutter> find_gutter(const DeskewedInk& ink, float pitch);

}  // namespace hwfast
