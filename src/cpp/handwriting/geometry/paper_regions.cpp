#include "handwriting/geometry/paper_regions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "handwriting/statistics.hpp"
#include "handwriting/traversal.hpp"
#include "kernels/components.hpp"
#include "kernels/morphology.hpp"

namespace hwfast {
namespace {

using namespace cleaning;
using Histogram = std::array<int, 256>;

constexpr int least_strip = 150;  // Cells: a margin beyond a fold, and no check of a cloth.
constexpr int rim = 2;            // Marks within so many cells of the scan's side run off it.

CellGrid difference(CellGrid more, const CellGrid& less) {
  std::ranges::transform(more.values, less.values, more.values.begin(),
                         [](std::uint8_t a, std::uint8_t b) { return a - darker(a, b); });
  return more;
}

CellGrid step_in(const CellGrid& grid) {
  return difference(filter(grid, 1, lighter), filter(grid, 1, darker));
}

// The median under the writing; on a blank sheet, what the calmest tenth of the scan reaches.
int usual_in(const CellGrid& grid, const Bitmap& text) {
  std::array<Histogram, 2> counts{};
  for (int y = 0; y < grid.rows; y += 2) {
    for (int x = 0; x < grid.columns; ++x) ++counts[text.at(y, x) ? 1 : 0][grid.row(y)[x]];
  }
  return total_weight(counts[1]) > 0 ? quantile_bin(counts[1], 0.5) : quantile_bin(counts[0], 0.1);
}

// Long dark bands, too narrow to show in the ground: a gutter, or the shadow of a sheet's edge.
Bitmap find_seams(const Overview& view) {
  const Bitmap dark = cells_where(view.rows(), view.columns(), [&](int y, int x) {
    const int ground = view.ground.row(y)[x];
    return 2 * ground - view.lightest.row(y)[x] - view.mean.row(y)[x] > ground / 3 &&
           ground - view.lightest.row(y)[x] > ground / 16;
  });
  // A gutter may be narrower than a cell, but then it stands upright between bare margins.
  Bitmap upright = cells_where(view.rows(), view.columns(), [&](int y, int x) {
    return 6 * view.mean.row(y)[x] < 5 * view.ground.row(y)[x] && x >= 3 &&
           x + 3 < view.columns() && !view.marked.at(y, x - 3) && !view.marked.at(y, x + 3);
  });
  upright |= dark;
  const int length = std::max(view.rows(), view.columns()) / 6;
  Bitmap seams = closing(opening(dilate(upright, 1, 3), length, 1), length, 1);
  return seams |= opening(dilate(dark, 3, 1), 1, length);
}

// A connected piece of even ground.
struct Region {
  Box box;
  int area = 0, written = 0;
  int inner = 0;  // Its written cells that are not in the outer eighth of the scan.
  float tone = 0, blue = 0, red = 0, unevenness = 0;  // Means over its cells.
  float darkness = 0;                                 // The mean over its written cells.
  // The sides of the scan along which its marks lie about as thick as elsewhere.
  int sides_run_off = 0;
  bool is_ruled = false;  // Marks of some darkness lie all along one of those sides.
  // How many of its cells are next to the page, and how many written ones next to its writing.
  int adjoining = 0, continuing = 0;

  float ink() const { return written * darkness * tone; }
};

std::vector<Region> measure_regions(const LabelledRuns& labelled, const Overview& view,
                                    const Ground& ground) {
  std::vector<Region> regions;
  for (const Component& component : measure_components(labelled)) {
    regions.push_back({component.box, static_cast<int>(component.area)});
  }
  const auto darkness_at = [&](int y, int x) {
    return 1 - (view.darkest.row(y)[x] + 16.F) / (view.ground.row(y)[x] + 16.F);
  };
  for_each_run(labelled, [&](int y, Run run, int label) {
    Region& one = regions[label];
    const auto share = [&](const CellGrid& grid) {
      return std::accumulate(grid.row(y) + run.begin, grid.row(y) + run.end, 0) /
             static_cast<float>(one.area);
    };
    one.tone += share(view.ground), one.blue += share(view.blue), one.red += share(view.red);
    one.unevenness += share(ground.step) + share(ground.roughness);
    for (int x = run.begin; x < run.end; ++x) {
      if (!view.written.at(y, x)) continue;
      ++one.written, one.darkness += darkness_at(y, x);
      one.inner += 8 * std::min(y, view.rows() - y) > view.rows() &&
                   8 * std::min(x, view.columns() - x) > view.columns();
    }
  });
  for (Region& one : regions) one.darkness /= std::max(1, one.written);

  // Along each side, and over all. Ruling runs off the scan too, but is paler than the writing.
  struct Tally {
    int cells = 0, marks = 0, strong = 0;
  };
  std::vector<std::array<Tally, 5>> tallies(regions.size());
  for_each_run(labelled, [&](int y, Run run, int label) {
    const auto note = [&](int side, int begin, int end) {
      for (int x = std::max(begin, run.begin); x < std::min(end, run.end); ++x) {
        ++tallies[label][side].cells;
        tallies[label][side].marks += view.marked.at(y, x);
        tallies[label][side].strong +=
            view.marked.at(y, x) && darkness_at(y, x) >= regions[label].darkness;
      }
    };
    if (y < rim) note(0, 0, view.columns());
    if (y >= view.rows() - rim) note(1, 0, view.columns());
    note(2, 0, rim);
    note(3, view.columns() - rim, view.columns());
    note(4, 0, view.columns());
  });
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const Tally all = tallies[i][4];
    for (const Tally side : std::span(tallies[i]).first(4)) {
      regions[i].sides_run_off +=
          side.strong >= 4 && 3 * side.strong * all.cells >= all.strong * side.cells;
      regions[i].is_ruled |= side.marks >= 16 && 4 * side.marks >= side.cells;
    }
  }
  return regions;
}

// The region with the most ink, unless that is a patterned cloth round a sheet, or a mere patch of
// a desk beside a blank one. Null if nothing is like a page.
const Region* choose_page(const std::vector<Region>& regions, int cells) {
  if (regions.empty()) return nullptr;
  const Region& most = *std::ranges::max_element(regions, {}, &Region::ink);
  const bool is_patch = most.written < least_written || 30 * most.area < cells;
  const Region* other = nullptr;
  for (const Region& one : regions) {
    const bool is_on_cloth =
        one.sides_run_off < 2 && most.sides_run_off >= 2 &&
        (one.written >= 8 * least_written ||
         (most.sides_run_off == 4 && std::abs(one.tone - most.tone) > one.tone / 8));
    if ((is_patch || is_on_cloth) && 12 * one.area >= cells &&
        (other == nullptr || one.area > other->area)) {
      other = &one;
    }
  }
  return other != nullptr                                 ? other
         : most.written >= 8 * least_written || !is_patch ? &most
                                                          : nullptr;
}

// A shadow scales the chroma with the tone.
bool differ_in_colour(const Region& a, const Region& b) {
  const auto apart = [&](float in_a, float in_b) {
    return std::abs((in_a - 128) * b.tone - (in_b - 128) * a.tone);
  };
  return a.blue > 0 && apart(a.blue, b.blue) + apart(a.red, b.red) > a.tone * b.tone / 7;
}

bool surrounds(Box outer, Box inner) {
  return outer.top <= inner.top + rim && outer.left <= inner.left + rim &&
         outer.bottom >= inner.bottom - rim && outer.right >= inner.right - rim;
}

// Whether a region is more of the page's paper, beyond a shadow's edge, a fold or a gutter.
bool belongs_with(const Region& one, const Region& page) {
  if (one.written < least_written) return false;
  const bool is_narrow =
      3 * one.box.width() < page.box.width() || 3 * one.box.height() < page.box.height();
  const bool is_continued = one.continuing >= least_written;
  // The marks of a cloth, and those on the sliver of a facing page, run off the scan.
  if (one.sides_run_off > page.sides_run_off) {
    if (surrounds(one.box, page.box) || differ_in_colour(one, page)) return false;
    if (!is_continued && (is_narrow || (one.sides_run_off > 1 && !page.is_ruled))) return false;
  }
  if (is_continued) return true;
  // A scanner's bed, with a ruler or a label along its side.
  if (surrounds(one.box, page.box) && one.inner < least_written && one.tone > page.tone)
    return false;
  if (one.unevenness > 2 * page.unevenness + 2 || one.darkness < page.darkness / 3) return false;
  if (!is_narrow) return true;
  // A ruler lies apart or is whiter than the paper, and a piece of a pattern is marked all over.
  const bool is_crowded = 5 * one.written > 2 * one.area && 4 * page.written < page.area;
  return one.adjoining > 0 && one.area >= least_strip && one.tone < 1.06F * page.tone &&
         !is_crowded;
}

}  // namespace

Ground::Ground(const Overview& view)
    : roughness(filter(filter(difference(view.lightest, view.darkest), 2, darker), 2, lighter)),
      step(step_in(view.ground)) {
  const CellGrid blue = step_in(view.blue), red = step_in(view.red);
  const int roughest = 6 + 2 * usual_in(roughness, view.text);
  const int usual_step = usual_in(step, view.text);
  const int rows = view.rows(), columns = view.columns();
  const Bitmap dense_text = opening(view.text, 13, 13);
  Bitmap smooth =
      cells_where(rows, columns, [&](int y, int x) { return roughness.row(y)[x] <= roughest; });
  smooth |= dense_text;
  text = view.text;
  text &= smooth;
  const auto steps_within = [&](int halves) {
    Bitmap cells = cells_where(rows, columns, [&](int y, int x) {
      return 2 * step.row(y)[x] <= halves * (2 + usual_step + view.ground.row(y)[x] / 24);
    });
    return cells &= smooth;
  };
  gentle = steps_within(4);
  even =
      cells_where(rows, columns, [&](int y, int x) { return blue.row(y)[x] + red.row(y)[x] <= 8; });
  even |= text;  // Which a coloured pen tints.
  even &= steps_within(2);
  even -= find_seams(view);
  even = opening(even, 3, 3);  // So that no region leaks through a flaw in an edge.
}

Bitmap writing_on(const Bitmap& paper, const Overview& view) {
  Bitmap writing = erode(paper, 5, 5);
  return writing &= view.written;
}

Bitmap choose_paper(const Overview& view, const Ground& ground) {
  const LabelledRuns labelled = label_runs(ground.even, Connectivity::four);
  std::vector<Region> regions = measure_regions(labelled, view, ground);
  const Region* chosen = choose_page(regions, view.rows() * view.columns());
  if (chosen == nullptr) return Bitmap();
  const Region& page = *chosen;
  std::vector<char> is_paper(regions.size());
  is_paper[&page - regions.data()] = 1;
  Bitmap paper(view.rows(), view.columns());
  // Paper that has been found vouches for what lies next to it.
  for (int round = 0, found = 1; found > 0; ++round) {
    for_each_run(labelled, [&](int y, Run run, int label) {
      if (is_paper[label] != 0) paper.fill(y, run.begin, run.end);
    });
    if (round == 4) break;
    Bitmap writing = dilate(writing_on(paper, view), 2 * widest_seam + 5, 2 * widest_seam + 5);
    writing &= view.written;
    const Bitmap near = dilate(paper, 4 * widest_seam + 1, 4 * widest_seam + 1);
    for (Region& one : regions) one.adjoining = one.continuing = 0;
    for_each_run(labelled, [&](int y, Run run, int label) {
      regions[label].adjoining += count_ink(near, {y, run.begin, y + 1, run.end});
      regions[label].continuing += count_ink(writing, {y, run.begin, y + 1, run.end});
    });
    found = 0;
    for (std::size_t i = 0; i < regions.size(); ++i) {
      if (is_paper[i] == 0 && belongs_with(regions[i], page)) is_paper[i] = 1, ++found;
    }
  }
  return paper;
}

}  // namespace hwfast
