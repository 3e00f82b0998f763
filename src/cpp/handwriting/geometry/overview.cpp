#include "handwriting/geometry/overview.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <utility>

#include "simd/level.hpp"
#include "simd/tones.hpp"

namespace hwfast {
namespace {

using namespace cleaning;
using simd::cell_side;

constexpr int usual_cells = 180;  // Along the scan's longer side.
constexpr int block_side = 6;     // In cells: a line or two of writing.
// Strokes are this much deeper than their ground is uneven. Cloth and wood reach about 2.
constexpr int least_clarity = 3;

int side_for(GreyView grey) {
  const int longer = std::max(grey.height, grey.width);
  return cell_side * std::max(1, (longer / cell_side + usual_cells / 2) / usual_cells);
}

// Only one band of rows in each cell is read.
void measure_tones(GreyView grey, Overview& view) {
  const auto measure_cells = simd::use<simd::Tones>().measure_cells;
  const int parts = view.side / cell_side, columns = view.columns();
  CellGrid band(3, grey.width / cell_side + 4);
  std::uint8_t *means = band.row(0), *darkest = band.row(1), *lightest = band.row(2);
  for (int y = 0; y < view.rows(); ++y) {
    const GreyView rows{grey.row(y * view.side + (view.side - cell_side) / 2), cell_side,
                        grey.width, grey.stride};
    measure_cells(rows, 0, 255, means, lightest);
    measure_cells(rows, 0, 0, means, darkest);
    std::uint8_t *to_mean = view.mean.row(y), *to_darkest = view.darkest.row(y),
                 *to_lightest = view.lightest.row(y);
    for (int x = 0; x < columns; ++x) {
      int sum = 0;
      std::uint8_t least = 255, most = 0;
      for (int i = x * parts; i < (x + 1) * parts; ++i) {
        sum += means[i];
        least = darker(least, darkest[i]);
        most = lighter(most, 255 - lightest[i]);
      }
      to_mean[x] = sum / parts, to_darkest[x] = least, to_lightest[x] = most;
    }
  }
}

CellGrid sample_chroma(GreyView plane, const Overview& view) {
  CellGrid cells(view.rows(), view.columns());
  if (plane.height == 0) return cells;
  const int step = view.side / 2;
  for (int y = 0; y < cells.rows; ++y) {
    const std::uint8_t* from = plane.row(y * step + step / 2) + step / 2;
    std::uint8_t* to = cells.row(y);
    for (int x = 0; x < view.columns(); ++x) to[x] = from[x * step];
  }
  return filter(filter(closed(cells, 1), 1, darker), 1, lighter);
}

// The value that `rank` others of a block lie below, found a bit at a time.
using Block = std::array<std::uint8_t, 48>;
int ranked(const Block& values, int rank) {
  std::uint8_t found = 0;
  for (int bit = 128; bit > 0; bit /= 2) {
    const std::uint8_t trial = found | bit;
    std::uint8_t below = 0;
    for (const std::uint8_t value : values) below += value < trial;
    found = below <= rank ? trial : found;
  }
  return found;
}

Block block_at(const CellGrid& grid, Point corner) {
  Block block;
  block.fill(255);
  for (int y = 0; y < block_side; ++y) {
    std::copy_n(grid.row(corner.row + y) + corner.column, block_side, &block[y * block_side]);
  }
  return block;
}

// For a polarity: the sum of the strokes' depths, and what it would be if all the scan were like
// its outermost blocks.
struct Evidence {
  std::int64_t all = 0, at_sides = 0;
};

// Takes the ink to be dark.
Evidence find_text(Overview& view) {
  const int rows = view.rows(), columns = view.columns();
  view.ground = closed(view.lightest, 1);
  // Eroded, so that a cell on the edge of something wide and dark has no depth.
  CellGrid depth = filter(view.ground, 1, darker);
  std::ranges::transform(depth.values, view.darkest.values, depth.values.begin(),
                         [](std::uint8_t top, std::uint8_t low) { return top - darker(top, low); });
  const auto is_ink = [](int deep, int ground) { return deep > 6 + ground / 14; };
  view.marked = cells_where(
      rows, columns, [&](int y, int x) { return is_ink(depth.row(y)[x], view.ground.row(y)[x]); });
  view.text = Bitmap(rows, columns);
  Evidence evidence;
  constexpr int count = block_side * block_side, few = 3;
  for (int top = 0; top < rows; top += block_side) {
    for (int left = 0; left < columns; left += block_side) {
      const Point at{std::min(top, rows - block_side), std::min(left, columns - block_side)};
      const Box box{at.row, at.column, at.row + block_side, at.column + block_side};
      if (count_ink(view.marked, box) <= few) continue;
      const int bare = ranked(block_at(view.mean, at), count * 3 / 4);
      const int unevenness = ranked(block_at(view.lightest, at), count - few) - bare;
      const int deep = std::min(ranked(block_at(depth, at), count - 1 - few),
                                bare - ranked(block_at(view.darkest, at), few));
      if (!is_ink(deep, bare) || deep < least_clarity * unevenness) continue;
      // A block may reach over the sheet's edge.
      for (int y = box.top; y < box.bottom; ++y) {
        for (int x = box.left; x < box.right; ++x) {
          if (std::abs(view.ground.row(y)[x] - bare) <= unevenness + bare / 10) view.text.set(y, x);
        }
      }
      evidence.all += deep;
      if (top == 0 || left == 0 || box.bottom == rows || box.right == columns) {
        evidence.at_sides += deep * rows * columns / (2 * block_side * (rows + columns));
      }
    }
  }
  view.written = view.marked;
  view.written &= view.text;
  return evidence;
}

constexpr int spots = 9;  // A glance takes in so many rows, and as many spots along each.

// A border thinner than a fiftieth of the scan is left to cleaning.
int spot_at(int index, int room) {
  const int inset = room / 50;
  return inset + index * (room - 2 * inset) / (spots - 1);
}

// Neighbours are compared, so that shading does not count. Writing leaves a spot's lightest pixel.
bool has_uneven_spots(ScanView scan) {
  constexpr int length = 32;
  struct Spot {
    int lightest, blue, red;
    bool is_marked;
  };
  std::array<std::array<Spot, spots>, spots> seen{};
  int steps = 0, marks_at_sides = 0;
  for (int i = 0; i < spots; ++i) {
    for (int j = 0; j < spots; ++j) {
      const int y = spot_at(i, scan.grey.height - 1), x = spot_at(j, scan.grey.width - length);
      std::uint8_t darkest = 255, lightest = 0;
      for (const std::uint8_t tone : std::span(scan.grey.row(y) + x, length)) {
        darkest = darker(darkest, tone), lightest = lighter(lightest, tone);
      }
      Spot& spot = seen[i][j] = {lightest, 0, 0, lightest - darkest > 8 + lightest / 8};
      if (scan.has_colour()) {
        spot.blue = scan.blue.row(y / 2)[x / 2], spot.red = scan.red.row(y / 2)[x / 2];
      }
      const auto differs = [&](const Spot& other) {
        return std::abs(spot.lightest - other.lightest) > 4 + lightest / 12 ||
               (!spot.is_marked && !other.is_marked &&
                std::abs(spot.blue - other.blue) + std::abs(spot.red - other.red) > 14);
      };
      steps += (i > 0 && differs(seen[i - 1][j])) || (j > 0 && differs(seen[i][j - 1]));
      const bool is_at_side = i % (spots - 1) == 0 || j % (spots - 1) == 0;
      marks_at_sides += is_at_side && spot.is_marked;
    }
  }
  return steps > spots / 2 || marks_at_sides >= spots;
}

// A dark band down the scan, near its left or right side.
bool has_gutter(GreyView grey) {
  constexpr int length = 64, least_width = 8;
  for (int from_side = grey.width / 25; from_side + length <= grey.width / 4;
       from_side += length / 2) {
    for (const int x : {from_side, grey.width - length - from_side}) {
      int misses = 0;
      for (int i = 0; i < spots && misses < 3; ++i) {
        const std::span pixels(grey.row(spot_at(i, grey.height - 1)) + x, length);
        std::uint8_t lightest = 0, dark = 0;
        for (const std::uint8_t tone : pixels) lightest = lighter(lightest, tone);
        const std::uint8_t limit = lightest - lightest / 6;
        for (const std::uint8_t tone : pixels) dark += tone < limit;
        misses += dark < least_width;
      }
      if (misses < 3) return true;
    }
  }
  return false;
}

}  // namespace

Overview::Overview(ScanView scan)
    : side(side_for(scan.grey)),
      mean(scan.grey.height / side, scan.grey.width / side),
      darkest(mean),
      lightest(mean),
      blue(sample_chroma(scan.blue, *this)),
      red(sample_chroma(scan.red, *this)),
      ground(0, 0) {
  measure_tones(scan.grey, *this);
  Overview negative = *this;
  negative.flip = 255;
  std::swap(negative.darkest, negative.lightest);
  for (CellGrid* grid : {&negative.mean, &negative.darkest, &negative.lightest}) {
    for (std::uint8_t& tone : grid->values) tone = 255 - tone;
  }
  const Evidence for_dark = find_text(*this), for_light = find_text(negative);
  // A dark cloth may have a light pattern, but that has no margins.
  const bool is_pattern =
      2 * for_light.at_sides > for_light.all && 20 * for_dark.all > for_light.all;
  if (for_light.all > 2 * for_dark.all && !is_pattern) *this = std::move(negative);
}

bool is_all_one_ground(ScanView scan) { return !has_uneven_spots(scan) && !has_gutter(scan.grey); }

}  // namespace hwfast
