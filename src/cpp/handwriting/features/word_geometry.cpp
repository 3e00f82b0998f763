#include "handwriting/features/word_geometry.hpp"

#include <cmath>

#include "handwriting/cleaning/smoothing.hpp"
#include "handwriting/features/baselines.hpp"
#include "handwriting/features/stroke_measures.hpp"
#include "handwriting/layout/romero.hpp"
#include "handwriting/traversal.hpp"
#include "kernels/morphology.hpp"

namespace hwfast {
namespace {

std::vector<PlacedRun> without_punctuation(std::vector<PlacedRun> runs, float letter_height) {
  const auto [first, last] = std::ranges::minmax(runs, {}, &PlacedRun::component);
  std::vector<Box> boxes(last.component - first.component + 1, no_box);
  for (const PlacedRun& run : runs) {
    Box& box = boxes[run.component - first.component];
    box = joined(box, run.box());
  }
  const auto is_dropped = [&, offset = first.component](const PlacedRun& run) {
    return is_punctuation(boxes[run.component - offset], letter_height);
  };
  if (!std::ranges::all_of(runs, is_dropped)) std::erase_if(runs, is_dropped);
  return runs;
}

// The skew near the page's along which the ink gathers into the fewest rows. A short word has no
// direction of its own.
float word_skew(std::span<const PlacedRun> runs, const Box& box, float page_skew,
                float letter_height) {
  if (box.width() < 3 * letter_height) return page_skew;
  constexpr std::array<float, 9> turns{0,      0.025F,  -0.025F, 0.05F, -0.05F,
                                       0.075F, -0.075F, 0.1F,    -0.1F};
  constexpr int stretch = 24;
  using ForEachTurn = std::array<int, turns.size()>;
  const float margin = (std::abs(page_skew) + std::ranges::max(turns)) * box.width() + 1;
  // Bins are whole rows, or some would catch more rows than others and favour the level.
  const float per_bin = 1 / std::ceil(letter_height / 16);
  std::vector<ForEachTurn> profiles(static_cast<int>((box.height() + 2 * margin) * per_bin) + 1);
  for (const PlacedRun& run : runs) {
    // A long run goes in stretches, since a turn would spread it over several rows.
    for (int begin = run.begin; begin < run.end; begin += stretch) {
      const int length = std::min(stretch, run.end - begin);
      const float column = (begin + length / 2.F - box.left) * per_bin;
      const float row = (run.row - box.top + margin) * per_bin - page_skew * column;
      for (int k = 0; k < std::ssize(turns); ++k)
        profiles[static_cast<int>(row - turns[k] * column)][k] += length;
    }
  }
  std::array<double, turns.size()> sharpness{};
  for (const ForEachTurn& ink : profiles) {
    for (int k = 0; k < std::ssize(turns); ++k) sharpness[k] += 1.0 * ink[k] * ink[k];
  }
  return page_skew + turns[std::ranges::max_element(sharpness) - sharpness.begin()];
}

struct Holes {
  int count = 0;
  std::int64_t area = 0;
};

// Inks the paper that cannot be reached from the border.
Holes fill_holes(Bitmap& ink) {
  Bitmap paper(ink.height(), ink.width());
  for (int y = 0; y < ink.height(); ++y) paper.fill(y, 0, ink.width());
  paper -= ink;
  const LabelledRuns patches = label_runs(paper, Connectivity::four);
  std::vector<std::uint8_t> is_hole(patches.count, 1);
  for_each_run(patches, [&](int y, Run run, int patch) {
    if (y == 0 || y == ink.height() - 1 || run.begin == 0 || run.end == ink.width()) {
      is_hole[patch] = 0;
    }
  });
  Holes holes{static_cast<int>(std::ranges::count(is_hole, 1))};
  for_each_run(patches, [&](int y, Run run, int patch) {
    if (is_hole[patch] == 0) return;
    ink.fill(y, run.begin, run.end);
    holes.area += run.length();
  });
  return holes;
}

struct Shape {
  Bitmap ink;
  Box box;
  Runs runs;
  Holes holes;
  Contours outer;
  Baselines baselines;
};

Shape find_shape(const DeskewedWord& word) {
  Shape shape;
  shape.ink = smooth_by_majority(draw_word(word.runs, word.geometry));
  shape.box = ink_box(shape.ink);
  shape.runs = find_runs(shape.ink);
  Bitmap solid = closing(shape.ink, 3, 3);
  shape.holes = fill_holes(solid);
  shape.outer = trace_contours(solid);
  shape.baselines = fit_baselines(shape.runs, shape.outer);
  return shape;
}

// The first of the rows that cross the most strokes.
std::span<const Run> busiest_row(const Runs& runs) {
  std::span<const Run> busiest;
  for (int y = 0; y < runs.height(); ++y) {
    if (runs.row(y).size() > busiest.size()) busiest = runs.row(y);
  }
  return busiest;
}

float mean_gap(std::span<const Run> row) {
  float paper = 0;
  for (int i = 1; i < std::ssize(row); ++i) paper += row[i].begin - row[i - 1].end;
  return row.size() < 2 ? 0 : paper / (row.size() - 1);
}

void append_more_sizes(const Shape& shape, float area, std::vector<float>& table) {
  const auto& [upper, lower] = shape.baselines;
  const Contours contours = trace_contours(shape.ink);
  const float length = shape.box.width(), contour = contours.codes.size();
  table.insert(table.end(),
               {ratio(2 * area, contour), ratio(area, shape.runs.all.size()),
                ratio(contour, length), ratio(length, busiest_row(shape.runs).size()),
                ratio(length, shape.outer.size()), ratio(100.F * shape.holes.count, length),
                ratio(shape.holes.area, shape.holes.count), ratio(100.F * upper.points, length),
                ratio(100.F * lower.points, length), upper.scatter, lower.scatter});
  append_strokes(contours, table);
}

void append_sizes(const DeskewedWord& word, bool extended, std::vector<float>& table) {
  const Shape shape = find_shape(word);
  const auto& [upper, lower] = shape.baselines;
  const Box& box = shape.box;
  // The lines are straight, so their distance at the centre is the mean of left, centre and right.
  const float centre = (box.left + box.right) / 2.F;
  const float body = std::max(0.F, lower.row_at(centre) - upper.row_at(centre));
  const float ascender = std::max(0.F, upper.row_at(centre) - box.top);
  const float descender = std::max(0.F, box.bottom - lower.row_at(centre));
  const float area = count_ink(shape.ink), letter_width = mean_gap(busiest_row(shape.runs));
  table.insert(table.end(), {static_cast<float>(box.width()), area, letter_width, body, ascender,
                             descender, ratio(ascender, body), ratio(descender, body),
                             ratio(descender, ascender), ratio(body, letter_width)});
  if (extended) append_more_sizes(shape, area, table);
}

}  // namespace

DeskewedWord deskew_word(const WrittenWord& word, const SkewAndScale& page, float letter_height) {
  DeskewedWord deskewed{without_punctuation(word.runs, letter_height), page};
  deskewed.geometry.skew = word_skew(deskewed.runs, word.box, page.skew, letter_height);
  return deskewed;
}

std::vector<float> measure_geometry(const Words& words, const SkewAndScale& page, bool extended) {
  std::vector<float> table;
  for (const WrittenWord& word : words.words) {
    append_sizes(deskew_word(word, page, words.letter_height), extended, table);
  }
  return table;
}

std::vector<Segment> draw_baselines(const Words& words, const SkewAndScale& page) {
  std::vector<Segment> segments;
  for (const WrittenWord& written : words.words) {
    const DeskewedWord word = deskew_word(written, page, words.letter_height);
    const Shape shape = find_shape(word);
    const float left = shape.box.left, right = shape.box.right;
    for (const Baseline& line : {shape.baselines.upper, shape.baselines.lower}) {
      segments.push_back({{line.row_at(left), left}, {line.row_at(right), right}});
    }
    move_to_scan(std::span(segments).last(2), word.runs, word.geometry);
  }
  return segments;
}

}  // namespace hwfast
