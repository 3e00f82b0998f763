#include "handwriting/geometry/sheet_cells.hpp"

#include <algorithm>
#include <cstdlib>

#include "handwriting/geometry/paper_regions.hpp"
#include "handwriting/geometry/quadrilateral.hpp"
#include "handwriting/traversal.hpp"
#include "kernels/morphology.hpp"

namespace hwfast {
namespace {

using namespace cleaning;

Bitmap inverted(const Bitmap& cells) {
  Bitmap all(cells.height(), cells.width());
  for (int y = 0; y < all.height(); ++y) all.fill(y, 0, all.width());
  return all -= cells;
}

// The components of `cells` that meet `seeds`.
Bitmap reached(const Bitmap& cells, const Bitmap& seeds) {
  const LabelledRuns labelled = label_runs(cells, Connectivity::four);
  std::vector<char> is_met(labelled.count);
  for_each_run(labelled, [&](int y, Run run, int label) {
    if (count_ink(seeds, {y, run.begin, y + 1, run.end}) > 0) is_met[label] = 1;
  });
  Bitmap found(cells.height(), cells.width());
  for_each_run(labelled, [&](int y, Run run, int label) {
    if (is_met[label] != 0) found.fill(y, run.begin, run.end);
  });
  return found;
}

// Drops what sticks out of a shape by a narrow neck, unless that is much of it.
Bitmap without_spurs(const Bitmap& cells) {
  const Bitmap whole = inverted(Bitmap(cells.height(), cells.width()));
  const Bitmap filled = inverted(reached(inverted(cells), inverted(erode(whole, 3, 3))));
  const Bitmap body = opening(filled, 7, 7);
  return 20 * count_ink(body) >= 19 * count_ink(filled) ? body : cells;
}

// Fills in the cells outside `known` along their rows, and then the rows that have none. A closing
// wipes out the streaks, which would pass for strokes.
CellGrid carried_on(CellGrid grid, const Bitmap& known) {
  const auto bridge = [](std::uint8_t* line, std::ptrdiff_t stride, int count, auto is_known) {
    int last = -1;
    for (int i = 0; i <= count; ++i) {
      if (i < count && !is_known(i)) continue;
      if (last < 0 && i == count) return;
      const int from = line[(last < 0 ? i : last) * stride],
                to = i < count ? line[i * stride] : from;
      for (int k = last + 1; k < i; ++k) {
        line[k * stride] = from == to ? from : from + (to - from) * (k - last) / (i - last);
      }
      last = i;
    }
  };
  std::vector<char> has_known(grid.rows);
  for (int y = 0; y < grid.rows; ++y) {
    has_known[y] = count_ink(known, {y, 0, y + 1, grid.columns}) > 0;
    bridge(grid.row(y), 1, grid.columns, [&](int x) { return known.at(y, x); });
  }
  for (int x = 0; x < grid.columns; ++x) {
    bridge(grid.row(0) + x, grid.columns, grid.rows, [&](int y) { return has_known[y] != 0; });
  }
  return closed(grid, 3);
}

}  // namespace

SheetCells find_sheet_cells(const Overview& view) {
  const Ground ground(view);
  SheetCells sheet{choose_paper(view, ground), Bitmap()};
  if (sheet.paper.height() == 0) return sheet;
  const int rows = view.rows(), columns = view.columns();
  sheet.tone = carried_on(closed(view.mean, 2), sheet.paper);
  sheet.blue = carried_on(view.blue, sheet.paper);
  sheet.red = carried_on(view.red, sheet.paper);

  // Within the paper's hull, only what reaches in from outside and is unlike it goes: a finger.
  const Bitmap hull = convex_hull(without_spurs(sheet.paper));
  // The edge of a shadow has a tone between those on its two sides.
  const CellGrid dimmest = filter(sheet.tone, 3, darker),
                 brightest = filter(sheet.tone, 3, lighter);
  Bitmap unlike = cells_where(rows, columns, [&](int y, int x) {
    const int tone = view.lightest.row(y)[x];
    const int tint = std::abs(view.blue.row(y)[x] - sheet.blue.row(y)[x]) +
                     std::abs(view.red.row(y)[x] - sheet.red.row(y)[x]);
    return 4 * tone < 3 * dimmest.row(y)[x] || 4 * tone > 5 * brightest.row(y)[x] || tint > 16;
  });
  Bitmap foreign = unlike;
  foreign -= ground.text;
  foreign = dilate(foreign, 3, 3);
  foreign -= sheet.paper;
  Bitmap outside = inverted(erode(hull, 3, 3));
  outside -= sheet.paper;
  sheet.kept = hull;
  const Bitmap intruders = reached(foreign, outside);
  // Unless the pen is so broad that its strokes are like that too.
  foreign -= intruders;
  foreign &= hull;
  const bool is_fine_pen = 4 * count_ink(foreign) <= count_ink(view.written);
  if (is_fine_pen) sheet.kept -= intruders;

  // Writing may run on into steep shading, or up to the very edge.
  Bitmap own = writing_on(erode(sheet.kept, 7, 7), view);
  own &= sheet.paper;
  Bitmap beyond = dilate(view.marked, 3, 3);
  beyond &= ground.gentle;
  beyond &= dilate(sheet.kept, 4 * widest_seam + 1, 4 * widest_seam + 1);
  sheet.kept |= reached(beyond, own);

  unlike |= view.marked;
  unlike -= sheet.kept;
  const bool is_wide = 12 * count_ink(inverted(sheet.kept)) >= rows * columns;
  sheet.has_surround = is_wide ? count_ink(unlike) >= least_written
                               : is_fine_pen && 50 * count_ink(unlike) >= rows * columns;
  return sheet;
}

}  // namespace hwfast
