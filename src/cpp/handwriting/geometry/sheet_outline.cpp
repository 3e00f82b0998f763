#include "handwriting/geometry/sheet_outline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "handwriting/geometry/quadrilateral.hpp"
#include "handwriting/geometry/sheet_cells.hpp"
#include "kernels/morphology.hpp"
#include "kernels/runs.hpp"

namespace hwfast {
namespace {

using cleaning::CellGrid;

// Smaller or longer pictures are cuttings of a word or a line.
constexpr int least_side = 200, most_elongation = 5;

// One plane of the scan, and what stands in for its cells that are not kept.
struct Source {
  GreyView pixels;
  int side;  // Of a cell in this plane.
  const CellGrid& paper;
  std::uint8_t flip;
};

Box bounds(const Runs& runs) {
  Box box{runs.height(), INT32_MAX, 0, 0};
  for (int y = 0; y < runs.height(); ++y) {
    if (runs.row(y).empty()) continue;
    box = {std::min(box.top, y), std::min(box.left, runs.row(y).front().begin), y + 1,
           std::max(box.right, runs.row(y).back().end)};
  }
  return box;
}

// Copies a box of cells. The last ones take along the pixels that were left over.
Plane cut(const Source& from, const Bitmap& kept, const Runs& painted, Box box) {
  const int side = from.side;
  const int bottom = box.bottom == kept.height() ? from.pixels.height : box.bottom * side;
  const int right = box.right == kept.width() ? from.pixels.width : box.right * side;
  Plane to(bottom - box.top * side, right - box.left * side);
  for (int y = 0; y < to.height; ++y) {
    std::memcpy(to.row(y), from.pixels.row(box.top * side + y) + box.left * side, to.width);
    const int row = std::min(y / side, box.height() - 1);
    const std::uint8_t* paper = from.paper.row(box.top + row) + box.left;
    for (const Run run : painted.row(row)) {
      for (int x = run.begin; x < run.end; ++x) {
        std::memset(to.row(y) + x * side, paper[x] ^ from.flip,
                    x + 1 == box.width() ? to.width - x * side : side);
      }
    }
  }
  return to;
}

using Floats = float __attribute__((vector_size(16)));
using Ints = std::int32_t __attribute__((vector_size(16)));

Floats catmull_rom(float t) {
  constexpr Floats cubic{-0.5F, 1.5F, -1.5F, 0.5F}, square{1, -2.5F, 2, -0.5F};
  return ((cubic * t + square) * t + Floats{-0.5F, 0, 0.5F, 0}) * t + Floats{0, 1, 0, 0};
}

// A cubic keeps a fine pen as sharp as it was, which a linear blend does not.
std::uint8_t interpolated(GreyView image, float row, float column) {
  const int y = static_cast<int>(row - 0.5F), x = static_cast<int>(column - 0.5F);
  const auto four_in = [&](int offset) {
    std::int32_t four;
    std::memcpy(&four, image.row(y + offset) + x - 1, sizeof four);
    return four;
  };
  const Ints rows{four_in(-1), four_in(0), four_in(1), four_in(2)};
  const Floats across = catmull_rom(column - 0.5F - x);
  Floats sum{};
  for (int i = 0; i < 4; ++i)
    sum += across[i] * __builtin_convertvector(rows >> 8 * i & 255, Floats);
  sum *= catmull_rom(row - 0.5F - y);
  return static_cast<std::uint8_t>(
      std::clamp((sum[0] + sum[2]) + (sum[1] + sum[3]) + 0.5F, 0.F, 255.F));
}

// Whether the tones differ by more than noise along a short way.
bool has_edge(GreyView image, float row, float column, float end_row, float end_column) {
  constexpr int noise = 14;
  int darkest = 255, lightest = 0;
  for (int k = 0; k < 5; ++k) {
    const int y = static_cast<int>(row + (end_row - row) * k / 4);
    const int x = static_cast<int>(column + (end_column - column) * k / 4);
    for (const int tone : {image.row(y - 1)[x], image.row(y + 1)[x - 1]}) {
      darkest = std::min(darkest, tone), lightest = std::max(lightest, tone);
    }
  }
  return lightest - darkest > noise;
}

// Pixels are interpolated at edges in the `sharp` cells. Bare paper does with the nearest one.
Plane warp(const Source& from, const Bitmap& kept, const Bitmap& sharp, const Frame& frame) {
  constexpr int span = 8;  // Over so few pixels the view is as good as affine.
  const Homography& h = frame.to_scan;
  const GreyView image = from.pixels;
  const float last_row = image.height - 2.F, last_column = image.width - 2.F;
  const float per_cell = 1.F / from.side;
  Plane to(frame.height, frame.width);
  for (int y = 0; y < to.height; ++y) {
    const auto place = [&](int x) {
      const auto term = [&](int i) { return h[i][0] * (y + 0.5) + h[i][1] * (x + 0.5) + h[i][2]; };
      const double scale = 1 / std::max(term(2), 0.01);
      return std::array{static_cast<float>(term(0) * scale), static_cast<float>(term(1) * scale)};
    };
    std::array<float, 2> start = place(0);
    for (int x = 0; x < to.width; x += span) {
      const std::array<float, 2> end = place(x + span);
      const auto [row, column] = std::exchange(start, end);
      const auto cell = [&](float at, int count) {
        return static_cast<int>(std::clamp(at * per_cell, 0.F, count - 1.F));
      };
      const int i = cell(row, kept.height()), j = cell(column, kept.width());
      const bool is_kept =
          kept.at(i, j) && kept.at(cell(end[0], kept.height()), cell(end[1], kept.width()));
      const int count = std::min(span, to.width - x);
      std::uint8_t* out = to.row(y) + x;
      const float down = (end[0] - row) / span, across = (end[1] - column) / span;
      if (!is_kept || std::min({row, column, end[0], end[1]}) < 2 ||
          std::max(row, end[0]) > last_row || std::max(column, end[1]) > last_column) {
        std::memset(out, from.paper.row(i)[j] ^ from.flip, count);
        continue;
      }
      const bool is_sharp = sharp.at(i, j) && has_edge(image, row, column, end[0], end[1]);
      std::array<std::uint8_t, span> pixels;
      if (is_sharp) {
        for (int k = 0; k < span; ++k)
          pixels[k] = interpolated(image, row + k * down, column + k * across);
      } else {
        // In 16.16 fixed point.
        const auto fixed = [](float value) { return static_cast<std::int64_t>(value * 65536); };
        std::int64_t at_row = fixed(row), at_column = fixed(column);
        for (int k = 0; k < span; ++k, at_row += fixed(down), at_column += fixed(across)) {
          pixels[k] = image.row(at_row >> 16)[at_column >> 16];
        }
      }
      std::copy_n(pixels.begin(), count, out);
    }
  }
  return to;
}

}  // namespace

std::optional<RedrawnScan> cut_out_sheet(ScanView scan, const Regions& marked) {
  const auto [shorter, longer] = std::minmax(scan.grey.height, scan.grey.width);
  if (shorter < least_side || longer / most_elongation > shorter) return {};
  if (is_all_one_ground(scan)) return {};
  const Overview view(scan);
  const SheetCells sheet = find_sheet_cells(view);
  const Bitmap& kept = sheet.kept;
  if (kept.height() == 0 || !lie_within(marked, kept, view.side)) return {};

  const Source grey{scan.grey, view.side, sheet.tone, view.flip};
  const Source blue{scan.blue, view.side / 2, sheet.blue, 0};
  const Source red{scan.red, view.side / 2, sheet.red, 0};
  RedrawnScan redrawn;
  if (const std::optional<Frame> frame = square_frame(kept, view.side)) {
    redrawn.to_source = frame->to_scan;
    redrawn.grey = warp(grey, kept, dilate(view.marked, 3, 3), *frame);
    if (!scan.has_colour()) return redrawn;
    Frame half{frame->to_scan, (frame->height + 1) / 2, (frame->width + 1) / 2};
    half.to_scan[0][2] /= 2, half.to_scan[1][2] /= 2;
    half.to_scan[2][0] *= 2, half.to_scan[2][1] *= 2;
    const Bitmap none(kept.height(), kept.width());
    redrawn.blue = warp(blue, kept, none, half);
    redrawn.red = warp(red, kept, none, half);
    return redrawn;
  }
  if (!sheet.has_surround) return {};
  const Box box = bounds(find_runs(kept));
  const Runs painted = find_runs(cells_where(box.height(), box.width(), [&](int y, int x) {
    return !kept.at(box.top + y, box.left + x);
  }));
  redrawn.to_source[0][2] = box.top * view.side, redrawn.to_source[1][2] = box.left * view.side;
  redrawn.grey = cut(grey, kept, painted, box);
  if (!scan.has_colour()) return redrawn;
  redrawn.blue = cut(blue, kept, painted, box);
  redrawn.red = cut(red, kept, painted, box);
  return redrawn;
}

}  // namespace hwfast
