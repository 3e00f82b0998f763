// Finds runs of ink, joins those that touch, and paints them.
//
// An edge is a column at which a row changes between paper and ink: two make a run.
#pragma once

#include <cstdint>

#include "kernels/image.hpp"

namespace hwfast::simd {

// The arrays of a Runs: the edges in raster order, and each row's first run.
struct RunEdges {
  const std::int32_t *edges, *row_starts;
};

// The edges within one word of a row, and how many the image has before it.
struct WordEdges {
  std::uint64_t bits, before;
};

struct RunFinder {
  // Room that `find` needs after the last edge.
  static constexpr int spare_edges = 8;

  std::int64_t (*count)(ImageView<const std::uint64_t> ink);
  // Fills both arrays of a RunEdges.
  void (*find)(ImageView<const std::uint64_t> ink, std::int32_t* edges, std::int32_t* row_starts);
  // Gives each run its component and returns their count. Runs touch if they overlap once one is
  // longer by `reach` at both ends. `room` holds a WordEdges for each word of a row and two more.
  int (*label)(ImageView<const std::uint64_t> ink, RunEdges runs, int reach, WordEdges* room,
               std::int32_t* component);
  void (*paint)(RunEdges runs, const std::int32_t* component, ImageView<std::int32_t> out);

  static const RunFinder baseline, avx2;
};

}  // namespace hwfast::simd
