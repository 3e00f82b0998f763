#include "handwriting/cleaning/light_strokes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "handwriting/cleaning/threshold.hpp"
#include "handwriting/geometry/skew_and_scale.hpp"
#include "handwriting/statistics.hpp"
#include "simd/tones.hpp"

namespace hwfast::cleaning {
namespace {

using simd::cell_side;

// The shares and lengths here were tuned on French manuscripts and wills, CSAFE's faint pen, and
// IAM pages that were paled, blurred, mirrored and rescaled.
constexpr int block_cells = 4, block_side = block_cells * cell_side;

// The darkness, in 255ths, of the deepest cell in each block; 0 for bare paper.
CellGrid measure_blocks(const Paper& paper) {
  CellGrid blocks(paper.depth.rows / block_cells, paper.depth.columns / block_cells);
  std::vector<std::uint8_t> deepest(paper.depth.columns);
  const float noise = paper.noise_depth();
  for (int y = 0; y < blocks.rows; ++y) {
    std::ranges::fill(deepest, 0);
    for (int i = 0; i < block_cells; ++i) {
      std::transform(deepest.begin(), deepest.end(), paper.depth.row(y * block_cells + i),
                     deepest.begin(), lighter);
    }
    const std::uint8_t* level = paper.level.row(y * block_cells + block_cells / 2);
    for (int x = 0, cell = 0; x < blocks.columns; ++x, cell += block_cells) {
      const float depth = *std::max_element(&deepest[cell], &deepest[cell] + block_cells);
      if (depth <= noise) continue;
      const float darkness = depth / Paper::depth_of(1, level[cell + block_cells / 2]);
      blocks.row(y)[x] = darkness < least_darkness ? 0 : std::min(255.F, 255 * darkness);
    }
  }
  return blocks;
}

template <class Test>
std::vector<Point> blocks_where(const CellGrid& blocks, Test test) {
  std::vector<Point> found;
  for (int y = 0; y < blocks.rows; ++y) {
    for (int x = 0; x < blocks.columns; ++x) {
      if (blocks.row(y)[x] > 0 && test(y, x)) found.push_back({y, x});
    }
  }
  return found;
}

bool has_ink(const Bitmap& ink, int y, int x) {
  const Box box{y * block_side, x * block_side, std::min(ink.height(), (y + 1) * block_side),
                std::min(ink.width(), (x + 1) * block_side)};
  return count_ink(ink, box) > 0;
}

// The place of the least value in a square.
template <class Value>
Point least_in(Point corner, int side, Value value) {
  Point best = corner;
  int least = value(corner.row, corner.column);
  for (int y = corner.row; y < corner.row + side; ++y) {
    for (int x = corner.column; x < corner.column + side; ++x) {
      if (const int here = value(y, x); here < least) {
        least = here;
        best = {y, x};
      }
    }
  }
  return best;
}

struct Section {
  float edge;  // The pixels that a flank would take from core to paper at its steepest.
  bool leans_right;
};

// Across the darkest stroke of a block. Only one that runs obliquely with paper on both sides will
// do, as rules, borders, dots and stains do not.
std::optional<Section> cut_across(GreyView grey, const Paper& paper, int pen, Point block) {
  constexpr int steps = 12, window = 5;
  constexpr float least_coherence = 0.45F, least_obliquity = 0.45F;
  const int spacing = 1 + pen / 10, margin = (steps + 4) * spacing + cell_side;
  const Point cell = least_in({block.row * block_cells, block.column * block_cells}, block_cells,
                              [&](int y, int x) { return -paper.depth.row(y)[x]; });
  const Point corner{cell.row * cell_side, cell.column * cell_side};
  if (std::min({corner.row, corner.column, grey.height - corner.row, grey.width - corner.column}) <
      margin) {
    return std::nullopt;
  }
  const auto tone = [&](int y, int x) -> int { return grey.row(y)[x] ^ paper.flip; };
  const Point core = least_in(corner, cell_side, [&](int y, int x) {
    return tone(y, x) + tone(y, x + 1) + tone(y + 1, x) + tone(y + 1, x + 1);
  });

  // The structure tensor.
  int xx = 0, yy = 0, xy = 0;
  for (int i = -window; i <= window; ++i) {
    for (int j = -window; j <= window; ++j) {
      const int y = core.row + i * spacing, x = core.column + j * spacing;
      const int across = tone(y, x + spacing) - tone(y, x - spacing);
      const int down = tone(y + spacing, x) - tone(y - spacing, x);
      xx += across * across;
      yy += down * down;
      xy += across * down;
    }
  }
  const float anisotropy = std::hypot(static_cast<float>(xx - yy), 2.F * xy);
  if (anisotropy <= least_coherence * (xx + yy) || 2 * std::abs(xy) < least_obliquity * anisotropy)
    return std::nullopt;
  const float cosine = std::sqrt((1 + (xx - yy) / anisotropy) / 2);
  const float sine = xy / (anisotropy * cosine);

  const auto between = [&](float across, float along) {
    const float y = core.row + 0.5F + spacing * (across * sine + along * cosine);
    const float x = core.column + 0.5F + spacing * (across * cosine - along * sine);
    const int top = static_cast<int>(y), left = static_cast<int>(x);
    const auto in_row = [&](int row) {
      return tone(row, left) + (x - left) * (tone(row, left + 1) - tone(row, left));
    };
    return in_row(top) + (y - top) * (in_row(top + 1) - in_row(top));
  };
  std::array<float, 2 * steps + 1> profile;
  for (int i = -steps; i <= steps; ++i) {
    profile[i + steps] = (between(i, -1.5F) + between(i, 0) + between(i, 1.5F)) / 3;
  }
  const auto middle = std::min_element(&profile[steps - 2], &profile[steps + 3]) - profile.data();
  std::array<float, 2> rise{}, steepest{};
  for (int side = 0; side < 2; ++side) {
    const int step = 2 * side - 1;
    for (auto i = middle + step; i >= 0 && i < std::ssize(profile); i += step) {
      rise[side] = std::max(rise[side], profile[i] - profile[middle]);
      steepest[side] = std::max(steepest[side], profile[i] - profile[i - step]);
    }
  }
  if (std::min(rise[0], rise[1]) < std::max(3.F, 0.6F * std::max(rise[0], rise[1])))
    return std::nullopt;
  return Section{spacing * (rise[0] / steepest[0] + rise[1] / steepest[1]) / 2, xy > 0};
}

// What the strokes of some blocks are like, as far as a sample of them shows.
struct Strokes {
  float count = 0;  // The blocks that have one.
  float darkness = 0, edge = 0;
  // From -1, if all lean left, to 1. Most writing leans right, and so its mirror image left.
  float lean = 0;
};

Strokes sample_strokes(GreyView grey, const Paper& paper, int pen, const CellGrid& blocks,
                       const std::vector<Point>& chosen, int samples) {
  const std::size_t tried = std::min<std::size_t>(samples, chosen.size());
  std::vector<float> darkness, edges;
  int lean = 0;
  for (std::size_t i = 0; i < tried; ++i) {
    const Point block = chosen[i * chosen.size() / tried];
    const std::optional<Section> section = cut_across(grey, paper, pen, block);
    if (!section) continue;
    darkness.push_back(blocks.row(block.row)[block.column] / 255.F);
    edges.push_back(section->edge);
    lean += section->leans_right ? 1 : -1;
  }
  if (edges.size() < 5) return {};
  const auto found = static_cast<float>(edges.size());
  return {found * chosen.size() / tried, median(darkness), median(edges), lean / found};
}

}  // namespace

float find_lighter_pen(GreyView grey, const Paper& paper, int pen, float darkness) {
  constexpr float light_share = 0.7F, least_count = 25, least_count_share = 0.3F;
  constexpr int samples = 64;
  const CellGrid blocks = measure_blocks(paper);
  if (blocks.rows == 0 || blocks.columns == 0) return 0;
  // Among dark strokes, light ones are their hairlines or what shows through between them.
  const CellGrid nearby = filter(blocks, 1, lighter);
  const auto limit = static_cast<int>(light_share * 255 * darkness);
  const auto light_blocks = blocks_where(blocks, [&](int y, int x) {
    return blocks.row(y)[x] <= limit && 5 * nearby.row(y)[x] <= 6 * limit;
  });
  const auto dark_blocks =
      blocks_where(blocks, [&](int y, int x) { return blocks.row(y)[x] > limit; });
  if (8 * light_blocks.size() < dark_blocks.size()) return 0;
  const Strokes light = sample_strokes(grey, paper, pen, blocks, light_blocks, samples);
  if (light.count < least_count) return 0;
  const Strokes dark = sample_strokes(grey, paper, pen, blocks, dark_blocks, samples);

  if (dark.count < least_count) return light.darkness;
  // Paper blurs what shows through it, takes most of its darkness, and mirrors it.
  const bool is_faint = light.darkness < std::min(0.18F, 0.35F * dark.darkness);
  if (light.count < (is_faint ? 1 : least_count_share) * dark.count) return 0;
  // Dirt is as faint, and little of it is strokes.
  if (is_faint && 6 * light.count < light_blocks.size()) return 0;
  const bool is_mirrored = light.lean * dark.lean < -0.15F;
  const float softest = !is_faint ? 1.35F : is_mirrored ? 1.05F : 1.2F;
  // Any pen may be this soft, however crisp the other.
  const float usual_edge = is_faint ? 1.7F : 2;
  return light.edge < softest * std::max(dark.edge, usual_edge) ? light.darkness : 0;
}

float find_faded_ink(GreyView grey, const Paper& paper, int pen, float darkness,
                     const CleanedPage& page) {
  constexpr int least_count = 20, samples = 96;
  std::int64_t dropped_width = 0;
  for (const auto& [box, reason] : page.left_out) {
    if (reason == Reason::show_through && box.height() >= cell_side) dropped_width += box.width();
  }
  if (dropped_width < least_count * block_side / 2) return 0;
  const CellGrid blocks = measure_blocks(paper);
  const auto limit = static_cast<int>(strong_share * 255 * darkness);
  const auto dropped = blocks_where(blocks, [&](int y, int x) {
    return blocks.row(y)[x] <= limit && has_ink(page.removed, y, x);
  });
  const Strokes light = sample_strokes(grey, paper, pen, blocks, dropped, samples);
  if (light.count < least_count || light.darkness < 0.33F * darkness) return 0;
  const auto kept = blocks_where(blocks, [&](int y, int x) { return blocks.row(y)[x] > limit; });
  const Strokes dark = sample_strokes(grey, paper, pen, blocks, kept, samples);
  // Show-through would be softer, and lean the other way.
  const bool is_alike = light.edge < 1.25F * dark.edge && light.lean * dark.lean > 0.25F;
  return is_alike && 12 * light.count > dark.count ? light.darkness : 0;
}

bool is_show_through(GreyView grey, const Paper& paper, int pen, float darkness,
                     const Bitmap& ink) {
  constexpr float darkest = 0.32F, lean_share = 0.08F;
  constexpr int samples = 256;
  if (darkness > darkest) return false;
  const CellGrid blocks = measure_blocks(paper);
  const auto inked = blocks_where(blocks, [&](int y, int x) { return has_ink(ink, y, x); });
  const Strokes strokes = sample_strokes(grey, paper, pen, blocks, inked, samples);
  if (strokes.darkness > darkest) return false;
  // The edge, in pixels, of the softest writing of an ordinary size at 300 dpi. The darker it is,
  // and the more it leans as writing does, the softer it may be.
  const float softest =
      (2.45F + 20 * strokes.darkness * strokes.darkness) * (1 + lean_share * strokes.lean);
  // Pixels blur even the sharpest stroke, so small writing lowers the limit but little.
  constexpr float least_size = 0.9F;
  if (strokes.edge <= least_size * softest) return false;
  // Large writing may be a large hand as well as a fine scan.
  const float size = std::pow(measure_skew_and_scale(trace_contours(ink)).scale, 0.7F);
  constexpr float a4_at_300_dpi = 3508;
  return strokes.edge > softest * std::max(size, std::max(grey.height, grey.width) / a4_at_300_dpi);
}

}  // namespace hwfast::cleaning
