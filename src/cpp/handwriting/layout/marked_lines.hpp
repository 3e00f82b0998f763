// Shares the ink out among text lines that somebody has marked.
#pragma once

#include <vector>

#include "handwriting/geometry/regions.hpp"
#include "handwriting/layout/lines.hpp"

namespace hwfast {

// One line for each list of spans, with the ink that lies in them, if any. Where lines overlap, ink
// goes with the greater part of its component.
std::vector<LineInk> split_marked_lines(const DeskewedInk& ink,
                                        const std::vector<std::vector<RowSpan>>& marked);

}  // namespace hwfast
