#include "handwriting/features/word_cells.hpp"

#include <memory>
#include <span>
#include <utility>

#include "handwriting/cleaning/smoothing.hpp"
#include "handwriting/features/skeleton_nodes.hpp"
#include "handwriting/features/stroke_measures.hpp"
#include "kernels/corners.hpp"
#include "kernels/distance.hpp"
#include "kernels/thinning.hpp"

namespace hwfast {
namespace {

Bitmap opened_word(const WrittenWord& word, const SkewAndScale& geometry,
                   const CellOptions& options) {
  return smooth_by_opening(draw_word(word.runs, geometry), options.keep_fine_strokes);
}

// Cell i of `cells` begins at pixel ceil(i * size / cells).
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

 private:
  static int edge(int i, int pixels, int cells) { return (i * pixels + cells - 1) / cells; }

  Box box_;
  int rows_, columns_;
};

struct AxisTotals {
  std::int64_t sum = 0;
  std::int32_t greatest = 0;
};

// The images that the features are counted in: of one word, or of a whole page.
class FeatureImages {
 public:
  FeatureImages(Bitmap opened, const CellOptions& options)
      : options_(options),
        ink_(std::move(opened)),
        skeleton_(options.mended_thinning ? thin(ink_) : zhang_suen(ink_)),
        corners_(facet_corners(skeleton_, options.corner_threshold)),
        nodes_(find_nodes(skeleton_, ratio(count_ink(ink_), count_ink(skeleton_)),
                          options.mended_thinning)),
        axis_pixels_(std::make_unique_for_overwrite<std::int32_t[]>(std::size_t{1} * ink_.height() *
                                                                    ink_.width())),
        axis_{axis_pixels_.get(), ink_.height(), ink_.width(), ink_.width()} {
    medial_axis(ink_, Metric::chessboard, axis_);
  }

  const Bitmap& ink() const { return ink_; }

  void measure(const Box& box, std::vector<float>& table) const {
    const float area = count_ink(ink_, box);
    const AxisTotals axis = total_axis(box);
    table.insert(table.end(),
                 {ratio(area, count_ink(skeleton_, box)), ratio(axis.sum, area),
                  ratio(box.width(), box.height()), static_cast<float>(axis.greatest)});
    const Grid grid(box, options_);
    for (int i = 0; i < grid.size(); ++i) {
      const Box cell = grid.cell(i);
      for (const Bitmap* points :
           {&nodes_.isolated, &corners_, &nodes_.crossings, &nodes_.branches, &nodes_.ends}) {
        table.push_back(count_ink(*points, cell));
      }
      table.push_back(ratio(count_ink(skeleton_, cell), cell.height() * cell.width()));
    }
    if (options_.extended) append_strokes(trace_contours(crop(ink_, box)), table);
  }

 private:
  AxisTotals total_axis(const Box& box) const {
    AxisTotals totals;
    for (int y = box.top; y < box.bottom; ++y) {
      // In narrow integers, which every CPU has vectors of. A depth is under half the shorter side.
      std::int32_t sum = 0;
      std::int16_t greatest = 0;
      for (const std::int32_t depth : std::span(axis_.row(y) + box.left, box.width())) {
        sum += depth;
        greatest = std::max(greatest, static_cast<std::int16_t>(depth));
      }
      totals.sum += sum;
      totals.greatest = std::max<std::int32_t>(totals.greatest, greatest);
    }
    return totals;
  }

  CellOptions options_;
  Bitmap ink_, skeleton_, corners_;
  SkeletonNodes nodes_;
  std::unique_ptr<std::int32_t[]> axis_pixels_;
  ImageView<std::int32_t> axis_;
};

void append_grid(const Box& box, const CellOptions& options, std::vector<Segment>& segments) {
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
}

}  // namespace

std::vector<float> measure_cells(const Bitmap& ink, const Words& words,
                                 const SkewAndScale& geometry, const CellOptions& options) {
  std::vector<float> table;
  if (options.own_ink) {
    for (const WrittenWord& word : words.words) {
      const FeatureImages images(opened_word(word, geometry, options), options);
      images.measure(ink_box(images.ink()), table);
    }
  } else {
    const FeatureImages images(smooth_by_opening(ink, options.keep_fine_strokes), options);
    for (const WrittenWord& word : words.words) images.measure(word.box, table);
  }
  return table;
}

std::vector<Segment> draw_cells(const Words& words, const SkewAndScale& geometry,
                                const CellOptions& options) {
  std::vector<Segment> segments;
  for (const WrittenWord& word : words.words) {
    if (options.own_ink) {
      append_grid(ink_box(opened_word(word, geometry, options)), options, segments);
      move_to_scan(std::span(segments).last(options.rows + options.columns + 2), word.runs,
                   geometry);
    } else {
      append_grid(word.box, options, segments);
    }
  }
  return segments;
}

}  // namespace hwfast
