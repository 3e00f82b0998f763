#include "handwriting/features/word_cells.hpp"

#include <cmath>

#include "handwriting/cleaning/smoothing.hpp"
#include "handwriting/features/skeleton_nodes.hpp"
#include "handwriting/features/stroke_measures.hpp"
#include "kernels/corners.hpp"
#include "kernels/morphology.hpp"
#include "kernels/thinning.hpp"

namespace hwfast {
namespace {

Bitmap opened_word(const WrittenWord& word, const SkewAndScale& geometry,
                   const CellOptions& options) {
  return smooth_by_opening(draw_word(word.runs, geometry), options.keep_fine_strokes);
}

// Cell i of `cells` begins at pixel ceil(i * size / cells), so pixel x is in cell x * cells / size.
class Grid {
 public:
  Grid(const Box& box, const CellOptions& options)
      : box_(box), rows_(options.rows), columns_(options.columns) {}

  int size() const { return rows_ * columns_; }
  int row_edge(int i) const { return box_.top + edge(i, box_.height(), rows_); }
  int column_edge(int i) const { return box_.left + edge(i, box_.width(), columns_); }
  Box cell(int i) const {
    const int row = i / columns_, column = i % columns_;
    return {row_edge(row), column_edge(column), row_edge(row + 1), column_edge(column + 1)};
  }
  int cell_of(Point point) const {
    return (point.row - box_.top) * rows_ / box_.height() * columns_ +
           (point.column - box_.left) * columns_ / box_.width();
  }

 private:
  static int edge(int i, int pixels, int cells) { return (i * pixels + cells - 1) / cells; }

  Box box_;
  int rows_, columns_;
};

struct AxisTotals {
  std::int64_t sum = 0;
  std::int32_t greatest = 0;
};

// The chessboard medial axis at depth k is what k - 1 erosions leave and no deeper pixel touches.
// Strokes are a few erosions deep, so this is quicker than painting every pixel's distance.
AxisTotals total_medial_axis(Bitmap layer) {
  AxisTotals totals;
  for (std::int64_t left = count_ink(layer); left > 0; left = count_ink(layer)) {
    layer = erode(layer, 3, 3);
    totals.sum += ++totals.greatest * (left - count_ink(dilate(layer, 3, 3)));
  }
  return totals;
}

}  // namespace

void measure_cells(const WrittenWord& word, const SkewAndScale& geometry,
                   const CellOptions& options, std::vector<float>& table) {
  const Bitmap ink = opened_word(word, geometry, options), skeleton = thin(ink);
  const Box box = ink_box(ink);
  const float area = count_ink(ink), pen = ratio(area, count_ink(skeleton));
  const AxisTotals axis = total_medial_axis(ink);
  table.insert(table.end(), {pen, ratio(axis.sum, area), ratio(box.width(), box.height()),
                             static_cast<float>(axis.greatest)});

  enum { isolated, corners, crossings, branches, ends, density, per_cell };
  const Grid grid(box, options);
  table.resize(table.size() + grid.size() * per_cell);
  const auto cells = std::span(table).last(grid.size() * per_cell);
  const auto tally = [&](const std::vector<Point>& points, int feature) {
    for (const Point point : points) ++cells[grid.cell_of(point) * per_cell + feature];
  };
  const SkeletonNodes nodes = find_nodes(skeleton, pen);
  tally(nodes.isolated, isolated);
  tally(nodes.crossings, crossings);
  tally(nodes.branches, branches);
  tally(nodes.ends, ends);
  const Bitmap corner_points = facet_corners(skeleton, options.corner_threshold);
  for (int i = 0; i < grid.size(); ++i) {
    const Box cell = grid.cell(i);
    cells[i * per_cell + corners] = count_ink(corner_points, cell);
    cells[i * per_cell + density] = ratio(count_ink(skeleton, cell), cell.height() * cell.width());
  }
  if (options.extended) append_strokes(trace_contours(ink), table);
}

void draw_cells(const WrittenWord& word, const SkewAndScale& geometry, const CellOptions& options,
                std::vector<Segment>& segments) {
  const Box box = ink_box(opened_word(word, geometry, options));
  const Grid grid(box, options);
  const float top = box.top, left = box.left, bottom = box.bottom, right = box.right;
  for (int i = 0; i <= options.rows; ++i) {
    const float row = grid.row_edge(i);
    segments.push_back({{row, left}, {row, right}});
  }
  for (int i = 0; i <= options.columns; ++i) {
    const float column = grid.column_edge(i);
    segments.push_back({{top, column}, {bottom, column}});
  }
  move_to_scan(std::span(segments).last(options.rows + options.columns + 2), word.runs, geometry);
}

}  // namespace hwfast
