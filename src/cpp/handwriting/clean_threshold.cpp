#include "handwriting/clean_threshold.hpp"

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

// Shares of the pen's darkness.
constexpr float faint_share = 0.28F, firm_share = 0.6F;

LevelsByPaper choose_levels(float noise_depth, float pen_darkness) {
  LevelsByPaper levels;
  for (int paper = 0; paper < 256; ++paper) {
    const float pen = Paper::depth_of(pen_darkness, paper);
    const float least = std::max(Paper::depth_of(least_darkness, paper), noise_depth);
    const auto byte = [](float depth) { return static_cast<std::uint8_t>(std::min(depth, 255.F)); };
    levels[paper] = {.paper = byte(paper),
                     .faint = byte(std::max(faint_share * pen, 0.6F * least)),
                     .firm = byte(std::max(firm_share * pen, least)),
                     .full = byte(std::max(pen, least))};
  }
  return levels;
}

// Gives a tile its levels. False if it is bare paper, as most are.
bool prepare(simd::Tile& tile, const Paper& paper, const LevelsByPaper& levels) {
  constexpr int rows = tile_height / cell_side, columns = tile_width / cell_side;
  const int top = tile.top / cell_side, left = tile.left / cell_side;
  const int last_row = paper.level.rows - 1, last_column = paper.level.columns - 1;
  std::uint8_t deepest = 0, dimmest = 255;
  for (int y = top; y <= std::min(top + rows - 1, last_row); ++y) {
    // Cells past the end of a row are those of the next: at worst a bare tile is cut.
    for (int x = left; x < left + columns; ++x) deepest = std::max(deepest, paper.depth.row(y)[x]);
    dimmest = std::min({dimmest, paper.level.row(y)[left],
                        paper.level.row(y)[std::min(left + columns - 1, last_column)]});
  }
  if (3 * deepest <= 2 * levels[dimmest].faint) return false;
  for (int y = 0; y < rows; ++y) {
    const std::uint8_t* row = paper.level.row(std::min(top + y, last_row));
    for (int x = 0; x < columns; ++x)
      tile.cells[y][x] = levels[row[std::min(left + x, last_column)]];
  }
  return true;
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
  Bitmap marks(grey.height, grey.width);
  for (y = first == paper ? y : 0; y < grey.height; ++y) {
    if (!pack_two_tones(grey.row(y), grey.width, ink, paper, marks.row(y))) return std::nullopt;
  }
  return marks;
}

Thresholded threshold(GreyView grey, const Paper& paper, int pen, float pen_darkness) {
  Thresholded marks{Bitmap(grey.height, grey.width), Bitmap(grey.height, grey.width)};
  const LevelsByPaper levels = choose_levels(paper.noise_depth(), pen_darkness);
  const auto cut_tile = simd::use<simd::Tones>().cut_tile;
  simd::Tile tile{};
  tile.reach = std::clamp((pen + 1) / 2, 2, simd::most_reach);
  // Smoothing would close the loops of a fine pen, so there it is kept for noisy paper and faint
  // ink.
  tile.smooth = pen > 2 || 8 * paper.noise_depth() > 255 * pen_darkness;
  for (tile.top = 0; tile.top < grey.height; tile.top += tile_height) {
    for (tile.left = 0; tile.left < grey.width; tile.left += tile_width) {
      if (!prepare(tile, paper, levels)) continue;
      std::array<Word, tile_height> all, firm;
      cut_tile(grey, paper.flip, tile, all.data(), firm.data());
      const Word inside = ~Word{0} >> std::max(0, tile.left + tile_width - grey.width);
      for (int y = 0; y < std::min(tile_height, grey.height - tile.top); ++y) {
        marks.all.row(tile.top + y)[tile.left / word_bits] = all[y] & inside;
        marks.firm.row(tile.top + y)[tile.left / word_bits] = firm[y] & inside;
      }
    }
  }
  return marks;
}

}  // namespace hwfast::cleaning
