// Shares the ink out among the lines of writing.
#pragma once

#include <vector>

#include "handwriting/layout/ridges.hpp"

namespace hwfast {

// The runs of one line, in raster order. Their `down` counts from the middle of the line, and
// their `component` from 0 within the line.
struct LineInk {
  std::vector<PlacedRun> runs;
  int components = 0;
};

// From the top. A component goes whole to one line unless it joins the bodies of two; then it is
// cut half-way between them. Stray components far from every line go to none.
std::vector<LineInk> split_lines(const DeskewedInk& ink, Ridges ridges);

}  // namespace hwfast
