#include "handwriting/cleaning/other_pens.hpp"

#include <array>
#include <cmath>

#include "handwriting/traversal.hpp"
#include "kernels/components.hpp"
#include "kernels/morphology.hpp"

namespace hwfast::cleaning {
namespace {

template <class Visit>
void for_each_pixel(const Bitmap& ink, Visit visit) {
  const Runs runs = find_runs(ink);
  for (int y = 0; y < runs.height(); ++y) {
    for (const Run run : runs.row(y)) {
      for (int x = run.begin; x < run.end; ++x) visit(Point{y, x});
    }
  }
}

// The ink whose tint is nearer another pen's than the main one's. Where that is in doubt, it must
// lie beside some where it is not.
Bitmap sort_by_tint(const Bitmap& ink, ScanView scan, const Paper& paper,
                    const std::vector<Tint>& pens) {
  constexpr int grain = 2, paper_grain = 16, beside = 9;
  constexpr float sure_ratio = 1.6F;
  // Each is worked out once for a square of pixels, and kept for the rows that it covers.
  struct Square {
    int row = -1;
    float ratio = 0;  // The distance from the main pen, to that from the nearest.
  };
  struct Patch {
    int row = -1;
    std::optional<Rgb> colour;
  };
  std::vector<Square> squares(ink.width() / grain + 1);
  std::vector<Patch> patches(ink.width() / paper_grain + 1);
  const auto ratio_at = [&](Point pixel) {
    Patch& patch = patches[pixel.column / paper_grain];
    if (patch.row != pixel.row / paper_grain) {
      patch = {pixel.row / paper_grain, paper_colour(scan, paper, pixel)};
    }
    const auto tint =
        patch.colour ? measure_tint<narrow_window>(scan, pixel, *patch.colour) : std::nullopt;
    if (!tint) return 0.F;
    return distance(pens[0], *tint) / (distance(pens[nearest_pen(pens, *tint)], *tint) + 1e-4F);
  };
  Bitmap likely(ink.height(), ink.width()), sure = likely;
  for_each_pixel(ink, [&](Point pixel) {
    Square& square = squares[pixel.column / grain];
    if (square.row != pixel.row / grain) square = {pixel.row / grain, ratio_at(pixel)};
    if (square.ratio > 1) likely.set(pixel.row, pixel.column);
    if (square.ratio > sure_ratio) sure.set(pixel.row, pixel.column);
  });
  likely &= dilate(sure, beside, beside);
  return likely;
}

// The pieces of `part` that are small, and the lesser share of their component of the whole ink.
// They are fringes and noise, and belong to the pen round them.
Bitmap find_flecks(const Bitmap& part, const LabelledRuns& whole, int largest) {
  const LabelledRuns pieces = label_runs(part);
  const std::vector<Component> measured = measure_components(pieces);
  std::vector<std::int64_t> lead(whole.count);
  std::vector<int> parents(pieces.count, -1);
  for_each_run(whole, [&](int, Run run, int label) { lead[label] -= run.length(); });
  for_each_run(pieces, [&](int y, Run run, int label) {
    if (parents[label] < 0) parents[label] = component_at(whole, {y, run.begin});
    lead[parents[label]] += std::int64_t{2} * run.length();
  });
  Bitmap flecks(part.height(), part.width());
  for_each_run(pieces, [&](int y, Run run, int label) {
    if (measured[label].area <= largest && lead[parents[label]] < 0) {
      flecks.fill(y, run.begin, run.end);
    }
  });
  return flecks;
}

// The pixels of `others` on a straight way between two strokes of `main` that point at each other.
Bitmap find_crossings(const Bitmap& main, const Bitmap& others, int pen) {
  // Steps of one pixel, in sixteenths, every 15 degrees.
  constexpr std::array<Point, 12> directions{{{0, 16},
                                              {4, 15},
                                              {8, 14},
                                              {11, 11},
                                              {14, 8},
                                              {15, 4},
                                              {16, 0},
                                              {15, -4},
                                              {14, -8},
                                              {11, -11},
                                              {8, -14},
                                              {4, -15}}};
  // A colour bleeds a few pixels along the stroke that it crosses.
  constexpr int longest_bridge = 60;
  const int widest = std::min(3 * pen + 12, longest_bridge), stub = pen + 2;
  Bitmap near = dilate(main, widest + 1, widest + 1), crossings(main.height(), main.width());
  near &= others;
  for_each_pixel(near, [&](Point from) {
    const auto gap_to_stroke = [&](Point step, int longest) {
      const auto has = [&](const Bitmap& ink, int steps) {
        const int y = from.row + ((step.row * steps + 8) >> 4);
        const int x = from.column + ((step.column * steps + 8) >> 4);
        return y >= 0 && x >= 0 && y < ink.height() && x < ink.width() && ink.at(y, x);
      };
      int gap = 1;
      while (gap <= longest && has(others, gap)) ++gap;
      for (int i = 0; i < stub; ++i) {
        if (!has(main, gap + i)) return widest + 1;
      }
      return gap;
    };
    const auto is_bridged = [&](Point step) {
      const int left = widest - gap_to_stroke(step, widest);
      return left > 0 && gap_to_stroke({-step.row, -step.column}, left) <= left;
    };
    if (std::ranges::any_of(directions, is_bridged)) crossings.set(from.row, from.column);
  });
  return crossings;
}

}  // namespace

Bitmap find_struck_writing(const CleanedPage& page, const Bitmap& unruled) {
  constexpr int least_side = 100, most_boxes = 16;
  constexpr float densest = 0.1F;
  const int height = unruled.height(), width = unruled.width();
  Bitmap struck;
  int tried = 0;
  for (const auto& [box, reason] : page.left_out) {
    const bool is_inside = 100 * std::min(box.top, height - box.bottom) > height &&
                           100 * std::min(box.left, width - box.right) > width;
    if ((reason != Reason::picture && reason != Reason::border) || !is_inside ||
        std::min(box.height(), box.width()) < least_side) {
      continue;
    }
    if (++tried > most_boxes) break;
    if (count_ink(unruled, box) > densest * box.height() * box.width()) continue;
    if (struck.height() == 0) struck = Bitmap(height, width);
    for (int y = box.top; y < box.bottom; ++y) struck.fill(y, box.left, box.right);
  }
  if (struck.height() == 0) return struck;
  struck &= unruled;
  struck -= page.ink;
  return struck;
}

Bitmap erase_other_pens(Bitmap& ink, ScanView scan, const Paper& paper, const Bitmap& covered,
                        const std::vector<Tint>& pens, int pen) {
  const LabelledRuns whole = label_runs(ink);
  const int dot = (pen + 1) * (pen + 1);
  Bitmap others = sort_by_tint(ink, scan, paper, pens);
  if (covered.height() > 0) others -= covered;
  others -= find_flecks(others, whole, dot);
  ink -= others;
  const Bitmap crossings = find_crossings(ink, others, pen);
  ink |= crossings;
  others -= crossings;
  const Bitmap flecks = find_flecks(ink, whole, dot);
  ink -= flecks;
  others |= flecks;
  return others;
}

}  // namespace hwfast::cleaning
