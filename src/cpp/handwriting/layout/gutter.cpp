#include "handwriting/layout/gutter.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <ranges>
#include <span>

#include "handwriting/statistics.hpp"
#include "kernels/runs.hpp"

namespace hwfast {
namespace {

// All were tuned on medieval pages, and on IAM pages alone, side by side and with words aligned.

// The page is seen in rows a pitch high, with this many cells to a pitch.
constexpr int cells_per_pitch = 6;
// In cells: the least writing in a column's line, which a list's number or label has not; and the
// most in an initial.
constexpr int least_line = 3 * cells_per_pitch, widest_initial = 3 * cells_per_pitch / 2;
// A line is at least this share of the one in the next column, and counts in full from twice that.
constexpr float least_balance = 0.2F;
// A cell with less than this share of the usual stroke is blank.
constexpr float blank_share = 0.2F;
// In cells: the gap between words, where they leave none.
constexpr int least_word_gap = 2;
// A row speaks for a gutter by the logarithm of its gap there, in word gaps, and against it if it
// has none. Rivers in a single column seldom sum to 3. A gutter that ends within the writing needs
// more for each such end.
constexpr float most_evidence = 1.6F, crossing_cost = 1, least_evidence = 4, end_cost = 1.5F;
// A line that leaves less than this share of a gutter blank has crossed it.
constexpr float least_opening = 0.4F;
// How far a gutter may lean from the perpendicular to the lines.
constexpr float greatest_lean = 0.1F;

struct Grid {
  int rows, columns;
  std::vector<float> cells = std::vector<float>(std::size_t{1} * rows * columns);

  float& at(int y, int x) { return cells[y * columns + x]; }
  std::span<const float> row(int y) const { return std::span(cells).subspan(y * columns, columns); }
  // Zero beyond the sides.
  float get(int y, int x) const { return x >= 0 && x < columns ? row(y)[x] : 0; }
  int filled(int y) const { return columns - static_cast<int>(std::ranges::count(row(y), 0.F)); }
};

// The runs in each cell that `counts(run)` accepts; 0 where there are next to none.
template <class Counts>
Grid count_strokes(const DeskewedInk& ink, float pitch, Counts counts) {
  const float per_row = 1 / pitch, per_cell = cells_per_pitch / pitch;
  Grid grid{static_cast<int>(ink.height * per_row) + 1, static_cast<int>(ink.width * per_cell) + 1};
  for (const PlacedRun& run : ink.runs) {
    grid.at(static_cast<int>(run.down * per_row), static_cast<int>(run.along * per_cell)) +=
        counts(run) ? 1 : 0;
  }
  double sum = 0, squares = 0;
  for (const double cell : grid.cells) sum += cell, squares += cell * cell;
  const auto least = static_cast<float>(blank_share * squares / std::max(sum, 1.));
  for (float& cell : grid.cells) cell = cell < least ? 0 : cell;
  return grid;
}

struct Stretch {
  int filled = 0, widest_gap = 0;
};

// The writing beside a gap, in steps of `step`, up to another gap about as wide. The gap after the
// first letter is passed over: verse often has its initials set apart.
Stretch stretch_beside(std::span<const float> row, Run gap, int step) {
  Stretch stretch;
  for (int x = step > 0 ? gap.end : gap.begin - 1, blank = 0; x >= 0 && x < std::ssize(row);
       x += step) {
    const bool is_past_initial = stretch.filled > widest_initial;
    if (row[x] > 0) {
      if (is_past_initial) stretch.widest_gap = std::max(stretch.widest_gap, blank);
      ++stretch.filled, blank = 0;
    } else if (3 * ++blank > 2 * gap.length() && is_past_initial) {
      break;
    }
  }
  return stretch;
}

// A gap speaks for a gutter as far as it is wider than the gaps between the words beside it, and
// has lines of like length on both sides, which a label and its entry are not.
float weigh_gap(std::span<const float> row, Run gap) {
  if (gap.length() <= least_word_gap) return 0;
  const Stretch left = stretch_beside(row, gap, -1), right = stretch_beside(row, gap, 1);
  const auto [less, more] = std::minmax(left.filled, right.filled);
  if (less < least_line) return 0;
  const float balance = std::clamp(less / (least_balance * more) - 1, 0.F, 1.F);
  const float word_gap = std::max({least_word_gap, left.widest_gap, right.widest_gap});
  return balance * std::min(std::log(gap.length() / word_gap), most_evidence);
}

// What each cell says for a gutter through it. Past the ends of its row it says nothing.
Grid weigh_cells(const Grid& strokes) {
  Grid weights{strokes.rows, strokes.columns};
  for (int y = 0; y < strokes.rows; ++y) {
    const std::span<const float> row = strokes.row(y);
    for (int x = 0, begin = 0; x < strokes.columns; ++x) {
      if (row[x] == 0) continue;
      if (begin > 0) std::fill_n(&weights.at(y, begin), x - begin, weigh_gap(row, {begin, x}));
      weights.at(y, x) = -crossing_cost;
      begin = x + 1;
    }
  }
  return weights;
}

// A straight way down the grid.
struct Lane {
  int column = 0;
  float lean = 0;  // Cells for each row.
  // The greatest sum of weights over a stretch of it.
  float evidence = 0;

  int column_at(int y) const { return column + static_cast<int>(std::lround(lean * y)); }
};

// The lane with the best stretch, by Kadane's maximum subarray down all lanes at once. Of equals it
// takes the least crossed, and of those the middle of the most upright.
Lane best_lane(const Grid& weights) {
  constexpr int most_steps = 12;
  constexpr float share_of_whole = 0.1F;
  const float widest = greatest_lean * cells_per_pitch;
  const int margin = static_cast<int>(widest * weights.rows) + 1;
  const int steps = std::min(most_steps, margin / 2);
  std::vector<float> running(weights.columns + 2 * margin), most(running), whole(running);
  Lane best;
  float best_score = std::numeric_limits<float>::lowest();
  for (int step = 0; step <= steps; step = step > 0 ? -step : 1 - step) {
    const Lane first_lane{-margin, widest * step / std::max(steps, 1)};
    std::ranges::fill(running, 0), std::ranges::fill(most, 0), std::ranges::fill(whole, 0);
    for (int y = 0; y < weights.rows; ++y) {
      const std::span<const float> row = weights.row(y);
      for (int x = 0, i = -first_lane.column_at(y); x < weights.columns; ++x, ++i) {
        running[i] = std::max(0.F, running[i] + row[x]);
        most[i] = std::max(most[i], running[i]);
        whole[i] += row[x];
      }
    }
    std::ranges::transform(most, whole, whole.begin(),
                           [](float part, float all) { return part + share_of_whole * all; });
    const auto first = std::ranges::max_element(whole);
    if (*first <= best_score) continue;
    best_score = *first;
    const auto last = std::find_if(first, whole.end(), [&](float one) { return one < *first; });
    const auto middle = static_cast<int>(first - whole.begin() + (last - first) / 2);
    best = {middle - margin, first_lane.lean, most[middle]};
  }
  return best;
}

// How far the gutter reaches to either side of its lane, in most rows that have it.
Run usual_reach(const Grid& weights, const Lane& lane) {
  std::vector<int> lefts, rights;
  for (int y = 0; y < weights.rows; ++y) {
    const int x = lane.column_at(y);
    if (weights.get(y, x) <= 0) continue;
    int left = 0, right = 0;
    while (weights.get(y, x + left - 1) > 0) --left;
    while (weights.get(y, x + right) > 0) ++right;
    lefts.push_back(left), rights.push_back(right);
  }
  return {median(lefts), median(rights)};
}

// What each row says for the lane, now that the gutter's width is known. A paragraph across it, or
// a short heading, ends the columns. One long line that meets the next column does not.
std::vector<float> weigh_rows(const Grid& weights, const Grid& letters, const Lane& lane) {
  const Run reach = usual_reach(weights, lane);
  std::vector<bool> is_crossed(weights.rows + 1);
  const auto runs_on = [&](int y) {
    const auto has_letters = [&](int from) {
      return std::ranges::any_of(std::views::iota(from, from + cells_per_pitch),
                                 [&](int x) { return letters.get(y, lane.column_at(y) + x) > 0; });
    };
    return has_letters(reach.begin - cells_per_pitch) && has_letters(reach.end);
  };
  std::vector<int> fills;
  for (int y = 0; y < weights.rows; ++y) {
    int blank = 0, widest = 0;
    for (int x = reach.begin; x < reach.end; ++x) {
      blank = letters.get(y, lane.column_at(y) + x) > 0 ? 0 : blank + 1;
      widest = std::max(widest, blank);
    }
    // A long line of one column ends in the gutter, and leaves twice a word gap.
    is_crossed[y] = widest < least_opening * reach.length() &&
                    weights.get(y, lane.column_at(y)) < std::numbers::ln2_v<float> && runs_on(y);
    if (weights.get(y, lane.column_at(y)) > 0) fills.push_back(letters.filled(y));
  }
  const int usual_fill = median(fills);
  std::vector<float> says(weights.rows, -crossing_cost);
  for (int y = 0; y < weights.rows; ++y) {
    if (!is_crossed[y]) {
      says[y] = weights.get(y, lane.column_at(y));
    } else if (2 * letters.filled(y) < usual_fill ||
               (y > 0 && is_crossed[y - 1] && is_crossed[y + 1])) {
      says[y] = std::numeric_limits<float>::lowest();
    }
  }
  return says;
}

// The longest stretch with the greatest sum.
Run best_rows(std::span<const float> says) {
  Run best{0, 0};
  float running = 0, most = 0;
  for (int y = 0, begin = 0; y < std::ssize(says); ++y) {
    running += says[y];
    if (running < 0) {
      running = 0, begin = y + 1;
    } else if (running >= most) {
      most = running, best = {begin, y + 1};
    }
  }
  return best;
}

// Where to cut between the columns and the line that crosses their gutter in a row: at the level
// with least ink just above that line (`side` is -1) or below it (1).
float between_lines(const DeskewedInk& ink, const Gutter& gutter, int row, int side, float pitch) {
  std::vector<float> crossing{(row + 0.5F) * pitch};
  for (const PlacedRun& run : ink.runs) {
    const bool is_in_row = run.down >= row * pitch && run.down < (row + 1) * pitch;
    if (is_in_row && std::abs(run.along - gutter.along_at(run.down)) < pitch / 2) {
      crossing.push_back(run.down);
    }
  }
  const float line = median(crossing), band_height = side * pitch / 10;
  std::array<int, 8> strokes{};
  for (const PlacedRun& run : ink.runs) {
    const float band = (run.down - line) / band_height;
    if (band >= 0 && band < strokes.size()) ++strokes[static_cast<int>(band)];
  }
  return line + (std::ranges::min_element(strokes) - strokes.begin() + 0.5F) * band_height;
}

}  // namespace

std::optional<Gutter> find_gutter(const DeskewedInk& ink, float pitch) {
  // No lines are so close, and the grid would outgrow the page.
  if (pitch < 2 * cells_per_pitch) return {};
  const Grid weights =
      weigh_cells(count_strokes(ink, pitch, [](const PlacedRun&) { return true; }));
  const Lane lane = best_lane(weights);
  if (lane.evidence < least_evidence) return {};
  // Flourishes and initials stray into a gutter, but are taller than letters.
  const Grid letters = count_strokes(ink, pitch, [&](const PlacedRun& run) {
    return ink.extents[run.component].down.size() < 1.5F * pitch;
  });
  const std::vector<float> says = weigh_rows(weights, letters, lane);
  const Run rows = best_rows(says);
  const int ends = (rows.begin > 0 ? 1 : 0) + (rows.end < weights.rows ? 1 : 0);
  const float evidence = total_weight(std::span(says).subspan(rows.begin, rows.length()));
  if (evidence < least_evidence + ends * end_cost) return {};
  const float lean = lane.lean / cells_per_pitch;
  Gutter gutter{(lane.column + 0.5F) * pitch / cells_per_pitch - lean * pitch / 2,
                lean,
                {-1, ink.height + 1}};
  if (rows.begin > 0) gutter.down.low = between_lines(ink, gutter, rows.begin - 1, 1, pitch);
  if (rows.end < weights.rows) gutter.down.high = between_lines(ink, gutter, rows.end, -1, pitch);
  return gutter;
}

}  // namespace hwfast
