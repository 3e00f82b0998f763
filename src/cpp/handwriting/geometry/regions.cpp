#include "handwriting/geometry/regions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hwfast {
namespace {

// The first pixel whose centre is at `place` or past it, from 0 to `size`; 0 for no number.
int first_pixel_from(double place, int size) {
  return place > 0 ? static_cast<int>(std::ceil(std::min<double>(place, size) - 0.5)) : 0;
}

struct Crossing {
  int row, column, winding;
};

}  // namespace

std::vector<RowSpan> spans_inside(const Polygon& polygon, int height, int width) {
  std::vector<Crossing> crossings;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vertex from = polygon[i], to = polygon[(i + 1) % polygon.size()];
    const int first = first_pixel_from(from.row, height), last = first_pixel_from(to.row, height);
    for (int y = std::min(first, last); y < std::max(first, last); ++y) {
      const double share = (y + 0.5 - from.row) / (to.row - from.row);
      const double column = from.column + share * (to.column - from.column);
      crossings.push_back({y, first_pixel_from(column, width), first < last ? 1 : -1});
    }
  }
  std::ranges::sort(crossings, {}, [](Crossing one) { return std::pair(one.row, one.column); });
  std::vector<RowSpan> spans;
  int winding = 0, begin = 0;
  for (const Crossing& crossing : crossings) {
    if (winding == 0) begin = crossing.column;
    winding += crossing.winding;
    if (winding == 0 && crossing.column > begin) {
      spans.push_back({crossing.row, {begin, crossing.column}});
    }
  }
  return spans;
}

Bitmap mask_of(const Regions& regions, int height, int width) {
  Bitmap mask(height, width);
  for (const Polygon& polygon : regions) {
    for (const auto& [row, columns] : spans_inside(polygon, height, width)) {
      mask.fill(row, columns.begin, columns.end);
    }
  }
  return mask;
}

bool lie_within(Regions regions, const Bitmap& cells, int side) {
  constexpr double rim_share = 0.05;
  return std::ranges::all_of(regions, [&](Polygon& polygon) {
    for (auto& [row, column] : polygon) row /= side, column /= side;
    std::int64_t all = 0, set = 0;
    for (const auto& [row, columns] : spans_inside(polygon, cells.height(), cells.width())) {
      all += columns.length();
      set += count_ink(cells, {row, columns.begin, row + 1, columns.end});
    }
    return all - set <= rim_share * all;
  });
}

}  // namespace hwfast
