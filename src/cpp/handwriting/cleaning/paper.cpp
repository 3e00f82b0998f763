#include "handwriting/cleaning/paper.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "handwriting/statistics.hpp"
#include "simd/level.hpp"
#include "simd/tones.hpp"

namespace hwfast::cleaning {
namespace {

using simd::cell_side;
using Weights = std::array<std::int64_t, 256>;

int cells_in(int pixels) { return (pixels + cell_side - 1) / cell_side; }

// Of a sample of the cells: those where `mask` is not zero.
int quantile(const CellGrid& grid, double share, const CellGrid& mask) {
  const std::size_t count = std::size_t{1} * grid.rows * grid.columns;
  Weights sample{};
  for (std::size_t i = 0; i < count; i += 1 + count / 4093)
    sample[grid.values[i]] += mask.values[i] != 0;
  return quantile_bin(sample, share);
}

// Not zero in the cells that hold a pixel set in both bitmaps, and in their neighbours.
CellGrid cells_near_both(const Bitmap& one, const Bitmap& other) {
  CellGrid cells(cells_in(one.height()), cells_in(one.width()));
  const int words = one.words_per_row();
  std::vector<Word> band(words);
  for (int y = 0; y < one.height(); ++y) {
    const Word *a = one.row(y), *b = other.row(y);
    for (int i = 0; i < words; ++i) band[i] |= a[i] & b[i];
    if ((y + 1) % cell_side != 0 && y + 1 < one.height()) continue;
    std::memcpy(cells.row(y / cell_side), band.data(), cells.columns);  // A byte is a cell's width.
    std::ranges::fill(band, 0);
  }
  return cells.rows == 0 ? cells : filter(cells, 1, lighter);
}

}  // namespace

Paper::Paper(GreyView grey, bool light_ink, int pen)
    : flip(light_ink ? 255 : 0), level(cells_in(grey.height), cells_in(grey.width)), depth(level) {
  const auto measure_cells = simd::use<simd::Tones>().measure_cells;
  for (int y = 0; y < level.rows; ++y) {
    measure_cells(grey, y * cell_side, flip, level.row(y), depth.row(y));
  }

  // A closing wipes out strokes and keeps the edges of shadows and borders where they are. One more
  // cell of erosion puts the cells that such an edge cuts on its dark side, where they hold no ink.
  const int radius = std::max(3, 3 * pen / cell_side);
  level = filter(filter(level, radius, lighter, radius), radius + 1, darker, -radius);
  // What is this much darker than the sheet is the scanner's lid or the table, and holds no ink.
  const auto off_sheet = static_cast<std::uint8_t>(quantile(level, 0.75, level) / 5);
  for (std::uint8_t& paper : level.values) paper = paper < off_sheet ? 0 : paper;
  std::ranges::transform(
      level.values, depth.values, depth.values.begin(),
      [](std::uint8_t paper, std::uint8_t darkest) { return paper - darker(paper, darkest); });
  grain = quantile(depth, 0.4, level);
}

float Paper::depth_of(float darkness, int level) {
  // Without a floor, the noise in a black border would be as dark as ink.
  constexpr int dimmest = 48;
  return darkness * std::max(level, dimmest);
}

float Paper::pen_darkness(float least, const Bitmap& strong, const Bitmap& removed) const {
  std::array<float, 256> darkness_per_depth;
  for (int paper = 0; paper < 256; ++paper) darkness_per_depth[paper] = 255 / depth_of(1, paper);
  const CellGrid skipped = cells_near_both(removed, strong);
  const auto least_depth = static_cast<int>(noise_depth());
  Weights weights{};
  // A sample of the rows is enough, and varies less than the pen does.
  for (int y = 0; y < level.rows; y += 1 + level.rows / 160) {
    for (int x = 0; x < level.columns; ++x) {
      if (depth.row(y)[x] <= least_depth || (skipped.rows > 0 && skipped.row(y)[x] != 0)) continue;
      ++weights[static_cast<int>(depth.row(y)[x] * darkness_per_depth[level.row(y)[x]])];
    }
  }
  // Dark cells weigh more, so that stains, show-through and the flanks of strokes do not decide.
  for (int darkness = 0; darkness < 256; ++darkness) {
    weights[darkness] *= darkness < least * 255 ? 0 : darkness * darkness;
  }
  return quantile_bin(weights, 0.5) / 255.F;
}

}  // namespace hwfast::cleaning
