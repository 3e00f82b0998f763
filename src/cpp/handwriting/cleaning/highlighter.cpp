#include "handwriting/cleaning/highlighter.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "handwriting/cleaning/cell_grid.hpp"
#include "handwriting/cleaning/colour.hpp"
#include "kernels/morphology.hpp"
#include "kernels/runs.hpp"

namespace hwfast::cleaning {
namespace {

// It lets nearly all of one primary through and takes much of another, which stains, shadows and
// most paints do not. Tuned on drawn bands of six colours, beside stained parchment.
bool is_highlighter(const Rgb& colour, const Rgb& paper) {
  const Rgb taken = absorbed(colour, paper);
  const auto [least, most] = std::ranges::minmax(taken);
  // Old paper takes blue too, beside a white mount or a paler patch.
  const float palest = taken[2] == most ? 0.4F : 0.18F;
  return most > palest && least < 0.2F * most && least > -0.08F && luma_of(taken) < 0.55F;
}

Rgb colour_at(ScanView scan, int half_row, int half_column) {
  const auto row = scan.grey.row(2 * half_row);
  return to_rgb(row[2 * half_column], scan.blue.row(half_row)[half_column],
                scan.red.row(half_row)[half_column]);
}

// Whether a lattice of pixels shows a few rows of highlighter, either way, between paper.
bool may_have_highlighter(ScanView scan) {
  constexpr int step = 10, far = 4 * step, least_change = 9, least_finds = 6;
  int finds = 0;
  for (int y = far; y + far < scan.blue.height; y += step) {
    for (int x = far; x + far < scan.blue.width; x += step) {
      const auto is_alike = [&](int down, int across) {
        return std::abs(scan.blue.row(y)[x] - scan.blue.row(y + down)[x + across]) +
                   std::abs(scan.red.row(y)[x] - scan.red.row(y + down)[x + across]) <
               least_change;
      };
      const auto has_paper_at = [&](int down, int across) {
        return !is_alike(down, across) &&
               is_highlighter(colour_at(scan, y, x), colour_at(scan, y + down, x + across));
      };
      const auto is_band = [&](int down, int across) {
        return has_paper_at(far * across, far * down) && has_paper_at(-far * across, -far * down) &&
               is_alike(step * down, step * across) && is_alike(-step * down, -step * across) &&
               is_alike(2 * step * down, 2 * step * across);
      };
      if ((is_band(0, 1) || is_band(1, 0)) && ++finds == least_finds) return true;
    }
  }
  return false;
}

std::uint8_t to_byte(float level) { return std::clamp(static_cast<int>(level), 0, 255); }

CellGrid grid_of(GreyView image, int step = 1) {
  CellGrid grid((image.height + step - 1) / step, (image.width + step - 1) / step);
  for (int y = 0; y < grid.rows; ++y) {
    const std::uint8_t* from = image.row(y * step);
    std::uint8_t* to = grid.row(y);
    for (int x = 0, count = grid.columns; x < count; ++x) to[x] = from[std::ptrdiff_t{x} * step];
  }
  return grid;
}

// Wipes out what is dark and narrower than the square, and keeps other edges where they are.
CellGrid closing(const CellGrid& grid, int radius) {
  return filter(filter(grid, radius, lighter), radius, darker);
}

Plane copy_of(GreyView image) {
  Plane copy(image.height, image.width);
  for (int y = 0; y < image.height; ++y) std::copy_n(image.row(y), image.width, copy.row(y));
  return copy;
}

// What lies under the strokes at the chroma's resolution, and under the highlighter more coarsely.
class Backgrounds {
 public:
  Backgrounds(ScanView scan, int pen) {
    const int rows = scan.blue.height, columns = scan.blue.width;
    near_.assign(3, CellGrid(rows, columns));
    for (int y = 0; y < rows; ++y) {
      const std::uint8_t *luma = scan.grey.row(2 * y), *blue = scan.blue.row(y),
                         *red = scan.red.row(y);
      for (int i = 0; i < 3; ++i) {
        std::uint8_t* row = near_[i].row(y);
        // Each primary is linear in the three, and so the loop is one for vectors.
        const float base = to_rgb(0, 0, 0)[i], per_blue = to_rgb(0, 1, 0)[i] - base,
                    per_red = to_rgb(0, 0, 1)[i] - base;
        for (std::ptrdiff_t x = 0; x < columns; ++x)
          row[x] = to_byte(base + luma[2 * x] + per_blue * blue[x] + per_red * red[x]);
      }
    }
    for (CellGrid& primary : near_) {
      primary = closing(primary, (3 * pen + 3) / 4);
      CellGrid coarse = grid_of({primary.row(0), rows, columns, columns}, coarseness);
      // On tinted paper a stroke can be the lighter in one primary.
      coarse = filter(coarse, 1, darker);
      far_.push_back(closing(coarse, std::max(8, 2 * pen)));
    }
  }

  // A quick test that most of the page fails.
  bool differ(int y, int x) const {
    int lost = 0;
    for (int i = 0; i < 3; ++i)
      lost += far_[i].row(y / coarseness)[x / coarseness] - near_[i].row(y)[x];
    return lost > 16;
  }

  Rgb under_strokes(int y, int x) const { return at(near_, y, x); }
  Rgb paper(int y, int x) const { return at(far_, y / coarseness, x / coarseness); }

 private:
  static constexpr int coarseness = 8;

  static Rgb at(const std::vector<CellGrid>& primaries, int y, int x) {
    return {1.F * primaries[0].row(y)[x], 1.F * primaries[1].row(y)[x],
            1.F * primaries[2].row(y)[x]};
  }

  std::vector<CellGrid> near_, far_;
};

}  // namespace

std::optional<WashedScan> wash_off_highlighter(ScanView scan, int pen) {
  if (!may_have_highlighter(scan)) return std::nullopt;
  const Backgrounds behind(scan, pen);
  Bitmap bands(scan.blue.height, scan.blue.width);
  for (int y = 0; y < bands.height(); ++y) {
    for (int x = 0; x < bands.width(); ++x) {
      if (behind.differ(y, x) && is_highlighter(behind.under_strokes(y, x), behind.paper(y, x)))
        bands.set(y, x);
    }
  }
  const int breadth = pen + 3, length = 5 * breadth;
  Bitmap upright = opening(bands, length, breadth);
  bands = opening(bands, breadth, length);
  bands |= upright;
  if (count_ink(bands) == 0) return std::nullopt;

  // Chroma is blurred, so the band's edges in the luma come from the luma alone.
  const CellGrid under_strokes = closing(grid_of(scan.grey), (3 * pen + 3) / 2);
  WashedScan washed{{copy_of(scan.grey), copy_of(scan.blue), copy_of(scan.red)},
                    Bitmap(scan.grey.height, scan.grey.width)};
  constexpr int with_fringe = 9;
  const Runs runs = find_runs(dilate(bands, with_fringe, with_fringe));
  for (int y = 0; y < runs.height(); ++y) {
    for (const Run run : runs.row(y)) {
      for (int x = run.begin; x < run.end; ++x) {
        const Rgb paper = behind.paper(y, x);
        washed.scan.blue.row(y)[x] = to_byte(blue_of(paper));
        washed.scan.red.row(y)[x] = to_byte(red_of(paper));
        for (int row = 2 * y; row < std::min(2 * y + 2, scan.grey.height); ++row) {
          for (int column = 2 * x; column < std::min(2 * x + 2, scan.grey.width); ++column) {
            std::uint8_t& luma = washed.scan.grey.row(row)[column];
            luma = to_byte(luma * luma_of(paper) / (under_strokes.row(row)[column] + 0.5F));
            if (bands.at(y, x)) washed.highlighter.set(row, column);
          }
        }
      }
    }
  }
  return washed;
}

}  // namespace hwfast::cleaning
