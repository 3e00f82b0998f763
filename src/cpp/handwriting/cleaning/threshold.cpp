#include "handwriting/cleaning/threshold.hpp"

#include <algorithm>
#include <array>

#include "simd/level.hpp"
#include "simd/tones.hpp"

namespace hwfast::cleaning {
namespace {

using simd::cell_side;
using simd::tile_height;
using simd::tile_width;
using LevelsByPaper = std::array<simd::CellLevels, 256>;

LevelsByPaper choose_levels(float noise_depth, float pen_darkness, float darkest_pen) {
  // Dark spots in a stroke must not cut it, nor a darker pen that crosses it; nor may print swell
  // beside a pale pen.
  const float full_darkness =
      pen_darkness < pale_darkness ? 1 : std::clamp(darkest_pen, pen_darkness, 1.4F * pen_darkness);
  LevelsByPaper levels;
  for (int paper = 0; paper < 256; ++paper) {
    const float pen = Paper::depth_of(pen_darkness, paper);
    const float full = Paper::depth_of(full_darkness, paper);
    const float least = std::max(Paper::depth_of(least_darkness, paper), noise_depth);
    const auto byte = [](float depth) { return static_cast<std::uint8_t>(std::min(depth, 255.F)); };
    levels[paper] = {.paper = byte(paper),
                     .weak = byte(std::max(weak_share * pen, 0.6F * least)),
                     .strong = byte(std::max(strong_share * pen, least)),
                     .full = byte(std::max(full, least))};
  }
  return levels;
}

constexpr int tile_rows = tile_height / cell_side, tile_columns = tile_width / cell_side;

// The corners of the tiles that are more than bare paper. Most are not.
std::vector<Point> find_inked_tiles(const Paper& paper, const LevelsByPaper& levels) {
  const int rows = paper.level.rows, columns = paper.level.columns;
  std::vector<Point> corners;
  std::vector<std::uint8_t> deepest(columns);
  for (int top = 0; top < rows; top += tile_rows) {
    std::ranges::fill(deepest, 0);
    for (int y = top; y < std::min(top + tile_rows, rows); ++y) {
      std::transform(deepest.begin(), deepest.end(), paper.depth.row(y), deepest.begin(),
                     [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
    }
    const std::uint8_t* level = paper.level.row(std::min(top + tile_rows / 2, rows - 1));
    for (int x = 0; x < columns; ++x) {
      // A fine stroke is deeper than the blocks that were measured.
      if (5 * deepest[x] <= 4 * levels[level[x]].weak) continue;
      corners.push_back({top * cell_side, x / tile_columns * tile_width});
      x |= tile_columns - 1;
    }
  }
  return corners;
}

void set_levels(simd::Tile& tile, const CellGrid& paper, const LevelsByPaper& levels) {
  for (int y = 0; y < tile_rows; ++y) {
    // Cells past the end of a row, which are the next row's or spare ones, cover no pixels.
    const std::uint8_t* row =
        paper.row(std::min(tile.top / cell_side + y, paper.rows - 1)) + tile.left / cell_side;
    for (int x = 0; x < tile_columns; ++x) tile.cells[y][x] = levels[row[x]];
  }
}

// A tile's rows are more streams than the CPU follows by itself.
void prefetch_tile(GreyView grey, Point corner, int reach) {
  const int left = std::max(0, corner.column - 17),
            right = std::min(grey.width - 1, corner.column + tile_width + 17);
  for (int y = std::max(0, corner.row - reach - 1);
       y < std::min(grey.height, corner.row + tile_height + reach + 1); ++y) {
    for (const int x : {left, (left + right) / 2, right}) __builtin_prefetch(grey.row(y) + x);
  }
}

}  // namespace

std::optional<Bitmap> split_two_tones(GreyView grey, bool light_ink) {
  const std::uint8_t first = grey.row(0)[0];
  const auto is_plain = [&](const std::uint8_t* row) {
    return row[0] == first && std::equal(row + 1, row + grey.width, row);
  };
  int y = 0;
  while (y < grey.height && is_plain(grey.row(y))) ++y;
  if (y == grey.height) return Bitmap(grey.height, grey.width);
  const std::uint8_t second = *std::find_if(grey.row(y), grey.row(y) + grey.width,
                                            [&](std::uint8_t tone) { return tone != first; });
  const auto [dark, light] = std::minmax(first, second);
  if (light - dark < least_darkness * light) return std::nullopt;
  const std::uint8_t ink = light_ink ? light : dark, paper = light_ink ? dark : light;
  const auto pack_two_tones = simd::use<simd::Tones>().pack_two_tones;
  Bitmap thresholded(grey.height, grey.width);
  for (y = first == paper ? y : 0; y < grey.height; ++y) {
    if (!pack_two_tones(grey.row(y), grey.width, ink, paper, thresholded.row(y)))
      return std::nullopt;
  }
  return thresholded;
}

Thresholded threshold(GreyView grey, const Paper& paper, int pen, float pen_darkness,
                      float darkest_pen) {
  Thresholded thresholded{Bitmap(grey.height, grey.width), Bitmap(grey.height, grey.width),
                          std::max(pen_darkness, darkest_pen) < pale_darkness};
  const LevelsByPaper levels = choose_levels(paper.noise_depth(), pen_darkness, darkest_pen);
  const auto cut_tile = simd::use<simd::Tones>().cut_tile;
  simd::Tile tile{};
  tile.reach = std::clamp((pen + 1) / 2, simd::least_reach, simd::most_reach);
  // Smoothing would close the loops of a fine pen, so there it is kept for noisy paper and pale
  // ink.
  tile.smooth = pen > 2 || 8 * paper.noise_depth() > 255 * pen_darkness;
  const std::vector<Point> corners = find_inked_tiles(paper, levels);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (i + 1 < corners.size()) prefetch_tile(grey, corners[i + 1], tile.reach);
    tile.top = corners[i].row;
    tile.left = corners[i].column;
    set_levels(tile, paper.level, levels);
    std::array<Word, tile_height> all, strong;
    cut_tile(grey, paper.flip, tile, all.data(), strong.data());
    const Word inside = ~Word{0} >> std::max(0, tile.left + tile_width - grey.width);
    for (int y = 0; y < std::min(tile_height, grey.height - tile.top); ++y) {
      thresholded.all.row(tile.top + y)[tile.left / word_bits] = all[y] & inside;
      thresholded.strong.row(tile.top + y)[tile.left / word_bits] = strong[y] & inside;
    }
  }
  return thresholded;
}

}  // namespace hwfast::cleaning
