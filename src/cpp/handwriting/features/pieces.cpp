#include "handwriting/features/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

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
// In pixels at scale 1: how finely lines are placed, and the blur that leaves a line one peak.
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
  shapes_.reserve(1.2F * contours.codes.size() / (geometry.scale * SmoothedContour::spacing));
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
    shapes_.resize(shapes_.size() + count);
    Shape* shape = &shapes_[shapes_.size() - count];
    for (int point = 0; point < count; ++point, ++shape) {
      const float down = start.row + rows[point], along = start.column + columns[point];
      *shape = {down, along, {hashed(bins[0][point], 0), hashed(bins[1][point], 1)}};
      extents.down.cover(down, down);
      extents.along.cover(along, along);
    }
  }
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
  return cut(std::move(lines), bands.back() + 1);
}

Pieces PlacedShapes::by_line(const Layout& layout) const {
  const LineMap map(layout, geometry_.scale);
  const Deskewing back({-geometry_.skew, 1 / geometry_.scale});
  std::vector<std::int32_t> lines(shapes_.size());
  std::ranges::transform(shapes_, lines.begin(),
                         [&](const Shape& shape) { return map.at(back(shape.down, shape.along)); });
  return cut(std::move(lines), std::ssize(layout.lines));
}

Pieces PlacedShapes::cut(std::vector<std::int32_t> lines, int count) const {
  // Each line is cut between strips of the page. The table has a row for each line, after one for
  // the shapes of none, and holds first each strip's number of shapes and then its piece.
  constexpr int strips = 256;
  std::vector<std::int32_t> table((count + 1) * strips);
  std::vector<std::int32_t> places = std::move(lines);
  const float left = extents_.along.low, density = strips / (extents_.along.size() + 1);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const int strip = static_cast<int>((shapes_[i].along - left) * density);
    places[i] = (places[i] + 1) * strips + std::min(strip, strips - 1);
  }
  for (const int place : places) ++table[place];

  const float size = std::max(points_a_piece, 2.F * shapes_.size() / most_pieces);
  std::vector<std::int32_t> piece_lines;
  for (int line = -1; line < count; ++line) {
    const std::span row(&table[(line + 1) * strips], strips);
    const double points = total_weight(row);
    const int first = std::ssize(piece_lines), pieces = line < 0 ? 0 : std::lround(points / size);
    piece_lines.insert(piece_lines.end(), pieces, line);
    double before = 0;
    for (std::int32_t& entry : row) {
      const double middle = before + entry / 2.0;
      before += entry;
      entry = pieces > 0 ? first + static_cast<int>(middle * pieces / points) : -1;
    }
  }

  Bitmap present(std::ssize(piece_lines), 1 << hash_bits);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const int piece = table[places[i]];
    if (piece < 0) continue;
    for (const int bin : shapes_[i].bins) present.set(piece, bin);
  }
  return {std::move(piece_lines), std::move(present)};
}

}  // namespace hwfast
