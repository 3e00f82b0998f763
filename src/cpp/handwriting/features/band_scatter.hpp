// The quick test for a second hand that nearly every page takes. In NumPy it cost as much as
// cutting the page into pieces does.
#pragma once

#include <cstdint>
#include <span>

namespace hwfast {

// Whether the bands of a page, or their halves, which may lie in two columns, differ enough for a
// closer look. `bands` has each piece's, with those of one band together, and `correlations` a row
// for each piece. It bounds the scatter that hwfast/decisions/hands.py would find between them.
bool bands_differ(std::span<const std::int32_t> bands, std::span<const float> correlations);

}  // namespace hwfast
