// Parts a page into its columns, and what stands above and below them.
#pragma once

#include <vector>

#include "handwriting/layout/lines.hpp"

namespace hwfast {

// In reading order: what stands over two columns, the left one, the right one, and what is under.
std::vector<LineInk> split_columns_and_lines(const DeskewedInk& ink);

}  // namespace hwfast
