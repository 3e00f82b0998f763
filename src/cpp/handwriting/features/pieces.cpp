#include "handwriting/features/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "handwriting/features/smoothed_contour.hpp"
#include "handwriting/statistics.hpp"

namespace hwfast {
namespace {

using simd::Chords;

constexpr std::array<simd::ChordShape, 2> chord_shapes{{{2, 7, 0.12F}, {5, 8, 0.25F}}};
// Most of their 10,260 bins are next to never filled, so the bins are hashed to fewer bits.
constexpr int hash_bits = 12;

std::uint16_t hashed(std::uint32_t bin, std::uint32_t shape) {
  return (2 * bin + shape) * 2654435769U >> (32 - hash_bits);
}

// About six letters.
constexpr float points_a_piece = 528;
constexpr int most_pieces = 1024;
// In pixels at scale 1: how finely shapes are placed, and the blur that leaves a line one peak.
constexpr float cell = 4, band_blur = 20;

int cell_of(float place, const Extent& extent) {
  return static_cast<int>((place - extent.low) * (1 / cell));
}

// The line of each small square of the sheet that holds ink.
class LineMap {
 public:
  LineMap(const Layout& layout, float scale) : side_(std::max(cell, cell * scale)) {
    for (const Box& line : layout.lines) {
      height_ = std::max(height_, square(line.bottom) + 1);
      width_ = std::max(width_, square(line.right) + 1);
    }
    lines_.assign(height_ * width_, -1);
    for (int word = 0; word < std::ssize(layout.words); ++word) {
      for (const PlacedRun& run : layout.words[word].runs) {
        std::int32_t* row = &lines_[square(run.row) * width_];
        std::fill(row + square(run.begin), row + square(run.end) + 1, layout.word_lines[word]);
      }
    }
  }

  int at(Place place) const {
    const std::int64_t row = square(place.row + 0.5F), column = square(place.column + 0.5F);
    return row < height_ && column < width_ ? lines_[row * width_ + column] : -1;
  }

 private:
  std::int64_t square(float pixel) const { return std::max(pixel, 0.F) / side_; }

  float side_;
  std::int64_t height_ = 0, width_ = 0;
  std::vector<std::int32_t> lines_;
};

}  // namespace

PlacedShapes::PlacedShapes(const Contours& contours, const SkewAndScale& geometry)
    : geometry_(geometry) {
  const Chords& chords = simd::use<Chords>();
  const Deskewing deskew(geometry);
  SmoothedContour contour(geometry, chord_shapes.back().reach);
  std::vector<Shape> traced;
  traced.reserve(1.2F * contours.codes.size() / (geometry.scale * SmoothedContour::spacing));
  std::array<std::vector<std::int32_t>, 2> bins;
  Extents extents;
  for (int i = 0; i < contours.size(); ++i) {
    const int count = contour.follow(contours, i);
    if (count == 0) continue;
    const float *rows = contour.rows(), *columns = contour.columns();
    for (std::size_t k = 0; k < bins.size(); ++k) {
      bins[k].resize(std::max<std::size_t>(bins[k].size(), count + Chords::slack));
      chords.nearest_bins(rows, columns, count, chord_shapes[k], contour.scratch(), bins[k].data());
    }
    const Place start = deskew(contours.starts[i].row, contours.starts[i].column);
    traced.resize(traced.size() + count);
    Shape* shape = &traced[traced.size() - count];
    for (int point = 0; point < count; ++point, ++shape) {
      const float down = start.row + rows[point], along = start.column + columns[point];
      *shape = {down, along, {hashed(bins[0][point], 0), hashed(bins[1][point], 1)}};
      extents.down.cover(down, down);
      extents.along.cover(along, along);
    }
  }
  if (traced.empty()) return;

  // A counting sort.
  const Extent along = extents.along;
  std::vector<std::int64_t> starts(cell_of(along.high, along) + 2);
  for (const Shape& shape : traced) ++starts[cell_of(shape.along, along) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  shapes_.resize(traced.size());
  for (const Shape& shape : traced) shapes_[starts[cell_of(shape.along, along)]++] = shape;
  extents_ = extents;
}

Pieces PlacedShapes::by_band() const {
  if (shapes_.empty()) return cut({}, 0);
  const Extent down = extents_.down;
  std::vector<float> profile(cell_of(down.high, down) + 1);
  for (const Shape& shape : shapes_) ++profile[cell_of(shape.down, down)];
  profile = blurred(profile, 1, band_blur / cell);

  std::vector<std::int32_t> bands(profile.size());
  for (int i = 1; i < std::ssize(profile); ++i) {
    const bool is_trough = i > 1 && profile[i - 2] >= profile[i - 1] && profile[i - 1] < profile[i];
    bands[i] = bands[i - 1] + (is_trough ? 1 : 0);
  }
  std::vector<std::int32_t> lines(shapes_.size());
  std::ranges::transform(shapes_, lines.begin(),
                         [&](const Shape& shape) { return bands[cell_of(shape.down, down)]; });
  return cut(lines, bands.back() + 1);
}

Pieces PlacedShapes::by_line(const Layout& layout) const {
  const LineMap map(layout, geometry_.scale);
  const Deskewing back({-geometry_.skew, 1 / geometry_.scale});
  std::vector<std::int32_t> lines(shapes_.size());
  std::ranges::transform(shapes_, lines.begin(),
                         [&](const Shape& shape) { return map.at(back(shape.down, shape.along)); });
  return cut(lines, std::ssize(layout.lines));
}

Pieces PlacedShapes::cut(std::span<const std::int32_t> lines, int count) const {
  // A line's shapes go to piece after piece as `filled` passes `points`, as in Bresenham's line.
  struct Share {
    std::int64_t points = 0, filled = 0;
    int pieces = 0, piece = 0;
  };
  std::vector<Share> shares(count + 1);
  for (const int line : lines) ++shares[line + 1].points;
  const float size = std::max(points_a_piece, 2.F * lines.size() / most_pieces);
  std::vector<std::int32_t> piece_lines;
  for (int line = 0; line < count; ++line) {
    Share& share = shares[line + 1];
    share.piece = std::ssize(piece_lines);
    share.pieces = std::lround(share.points / size);
    piece_lines.insert(piece_lines.end(), share.pieces, line);
  }

  Bitmap present(std::ssize(piece_lines), 1 << hash_bits);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Share& share = shares[lines[i] + 1];
    if (share.pieces == 0) continue;
    for (const int bin : shapes_[i].bins) present.set(share.piece, bin);
    share.filled += share.pieces;
    if (share.filled >= share.points) share.filled -= share.points, ++share.piece;
  }
  return {std::move(piece_lines), std::move(present)};
}

}  // namespace hwfast
