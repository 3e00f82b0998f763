// A coarse picture of a scan, and grey morphology on it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace hwfast::cleaning {

// One value for each cell of the scan.
struct CellGrid {
  CellGrid(int row_count, int column_count)
      : rows(row_count), columns(column_count), values(std::size_t{1} * rows * columns + spare) {}

  std::uint8_t* row(int y) { return values.data() + std::ptrdiff_t{y} * columns; }
  const std::uint8_t* row(int y) const { return values.data() + std::ptrdiff_t{y} * columns; }

  static constexpr int spare = 8;
  int rows, columns;
  std::vector<std::uint8_t> values;
};

constexpr auto lighter = [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); };
constexpr auto darker = [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); };

// Picks one value from the square of cells round each cell. The edge cells repeat beyond the grid,
// and the result is `growth` cells larger on each side.
template <class Pick>
CellGrid filter(const CellGrid& grid, int radius, Pick pick, int growth = 0) {
  CellGrid out(grid.rows + 2 * growth, grid.columns + 2 * growth);
  const auto fold = [&](std::uint8_t* __restrict into, const std::uint8_t* __restrict from,
                        int count) {
    for (int x = 0; x < count; ++x) into[x] = pick(into[x], from[x]);
  };
  const auto row_near = [&](int y) { return grid.row(std::clamp(y - growth, 0, grid.rows - 1)); };
  const int margin = radius + growth;
  std::vector<std::uint8_t> padded(grid.columns + 2 * margin);
  std::uint8_t* line = padded.data() + margin;
  for (int y = 0; y < out.rows; ++y) {
    std::copy_n(row_near(y - radius), grid.columns, line);
    for (int near = y - radius + 1; near <= y + radius; ++near) {
      fold(line, row_near(near), grid.columns);
    }
    std::fill_n(padded.data(), margin, line[0]);
    std::fill_n(line + grid.columns, margin, line[grid.columns - 1]);
    std::copy_n(padded.data(), out.columns, out.row(y));
    for (int shift = 1; shift <= 2 * radius; ++shift) {
      fold(out.row(y), padded.data() + shift, out.columns);
    }
  }
  return out;
}

// Wipes out what is darker than its surround and narrower than the square.
inline CellGrid closed(const CellGrid& grid, int radius) {
  return filter(filter(grid, radius, lighter, radius), radius, darker, -radius);
}

}  // namespace hwfast::cleaning
