// A bitmap as its horizontal runs of ink, in raster order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/bitmap.hpp"
#include "simd/runs.hpp"

namespace hwfast {

// The columns [begin, end).
struct Run {
  std::int32_t begin, end;

  int length() const { return end - begin; }
};

struct Runs {
  std::vector<Run> all;
  // Row y has the runs from row_starts[y] up to row_starts[y + 1].
  std::vector<std::int32_t> row_starts;

  int height() const { return static_cast<int>(row_starts.size()) - 1; }
  std::span<const Run> row(int y) const {
    return {all.data() + row_starts[y], all.data() + row_starts[y + 1]};
  }
  // For vector code.
  simd::RunEdges view() const {
    return {reinterpret_cast<const std::int32_t*>(all.data()), row_starts.data()};
  }
};

Runs find_runs(const Bitmap& ink);

}  // namespace hwfast
