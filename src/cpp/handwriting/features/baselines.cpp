#include "handwriting/features/baselines.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "handwriting/geometry/deskew.hpp"
#include "handwriting/traversal.hpp"

namespace hwfast {
namespace {

struct Body {
  int top, bottom;
};

// The stretch of rows that, in sum, most exceeds three fifths of the usual number of strokes in a
// row. Strokes are counted and not ink, or a headline or a long bar would be the whole body.
Body find_body(const Runs& ink) {
  std::int64_t squares = 0;
  for (int y = 0; y < ink.height(); ++y) squares += std::ssize(ink.row(y)) * std::ssize(ink.row(y));
  const std::int64_t all = std::ssize(ink.all);
  Body body{0, ink.height()};
  std::int64_t best = 0, excess = 0;
  for (int y = 0, top = 0; y < ink.height(); ++y) {
    if (excess <= 0) excess = 0, top = y;
    excess += 5 * all * std::ssize(ink.row(y)) - 3 * squares;
    if (excess > best) best = excess, body = {top, y + 1};
  }
  return body;
}

struct Extrema {
  std::vector<Place> peaks, troughs;
};

// The middle of a stretch where a contour stops rising, or falling.
struct Turn {
  int row;
  float column;
  bool was_rising, has_paper_beyond;
};

std::vector<Turn> find_turns(Point point, std::span<const std::uint8_t> codes) {
  std::vector<Turn> turns;
  // Start from the state in which the contour's end leaves it.
  int rising = 0, level_from = point.column;
  for (auto code = codes.rbegin(); code != codes.rend() && rising == 0; ++code) {
    rising = -chain_steps[*code].row;
    if (rising == 0) level_from -= chain_steps[*code].column;
  }
  int drift = 0;
  for (const std::uint8_t code : codes) {
    const Point step = chain_steps[code];
    if (step.row != 0) {
      if (step.row == rising) {
        // With the ink on the left, a contour goes west over a peak and east under a trough.
        const int eastward = drift + point.column - level_from + step.column;
        turns.push_back(
            {point.row, (level_from + point.column + 1) / 2.F, rising > 0, rising * eastward <= 0});
      }
      rising = -step.row, level_from = point.column + step.column, drift = step.column;
    }
    point = after_step(point, code);
  }
  return turns;
}

void add_extrema(const std::vector<Turn>& turns, Extrema& extrema) {
  // Two turns one row apart are a level edge that flickers, and no part of the writing's shape.
  std::vector<Turn> steady;
  for (const Turn turn : turns) {
    if (!steady.empty() && std::abs(turn.row - steady.back().row) == 1) {
      steady.pop_back();
    } else {
      steady.push_back(turn);
    }
  }
  for (const Turn turn : steady) {
    if (!turn.has_paper_beyond) continue;
    if (turn.was_rising) {
      extrema.peaks.push_back({turn.row + 0.F, turn.column});
    } else {
      extrema.troughs.push_back({turn.row + 1.F, turn.column});
    }
  }
}

Baseline fit_line(std::vector<Place> points, float band_top, float band_bottom, float edge) {
  std::erase_if(points,
                [&](Place point) { return point.row < band_top || point.row > band_bottom; });
  if (points.empty()) return {0, edge};
  const auto n = static_cast<double>(points.size());
  double x = 0, y = 0, xx = 0, xy = 0;
  for (const auto [row, column] : points) {
    x += column, y += row, xx += double{column} * column, xy += double{column} * row;
  }
  const auto [first, last] = std::ranges::minmax(points, {}, &Place::column);
  const bool is_long = last.column - first.column >= 2 * (band_bottom - band_top);
  const double slope = is_long ? (n * xy - x * y) / (n * xx - x * x) : 0;
  Baseline line{static_cast<float>(slope), static_cast<float>((y - slope * x) / n), 0,
                static_cast<int>(n)};
  for (const auto [row, column] : points) line.scatter += std::abs(row - line.row_at(column)) / n;
  return line;
}

}  // namespace

Baselines fit_baselines(const Runs& ink, const Contours& outer) {
  Extrema extrema;
  for (int i = 0; i < outer.size(); ++i) {
    add_extrema(find_turns(outer.starts[i], codes_of(outer, i)), extrema);
  }
  const auto [top, bottom] = find_body(ink);
  const float half = std::max(bottom - top, 1) / 2.F;
  return {fit_line(std::move(extrema.peaks), top - half, top + half, top),
          fit_line(std::move(extrema.troughs), bottom - half, bottom + half, bottom)};
}

}  // namespace hwfast
