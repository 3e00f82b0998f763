#include "handwriting/cleaning/screen.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <span>
#include <vector>

#include "handwriting/cleaning/ink_component.hpp"
#include "handwriting/statistics.hpp"
#include "kernels/morphology.hpp"
#include "kernels/runs.hpp"

namespace hwfast::cleaning {
namespace {

// The shares and levels here were tuned on IAM pages under ordered, rotated and diffused screens,
// beside unscreened pages at 100 to 600 dpi.
constexpr int least_cell = 3, widest_cell = 16;

using ByLag = std::array<int, widest_cell + 2>;

// A probe is a small patch of the scan, with room for each lag to its right and below it.
constexpr int probe_rows = 8, probe_columns = 32, probe_area = probe_rows * probe_columns;

std::vector<GreyView> scatter_probes(GreyView grey) {
  constexpr int count = 55, turn = 34;  // A Fibonacci lattice.
  const std::int64_t rows = grey.height - probe_rows - widest_cell - 1,
                     columns = grey.width - probe_columns - widest_cell - 1;
  std::vector<GreyView> probes;
  for (int i = 0; i < count; ++i) {
    const std::uint8_t* row = grey.row(static_cast<int>(i * rows / count));
    probes.push_back(
        {row + i * turn % count * columns / count, probe_rows, probe_columns, grey.stride});
  }
  return probes;
}

// Between a probe and its copy so many pixels to the right, or below, whichever is less: rules
// differ one way only.
int difference(GreyView probe, int lag) {
  const auto from_copy = [&](std::ptrdiff_t offset) {
    int sum = 0;
    for (int y = 0; y < probe_rows; ++y) {
      const std::uint8_t* row = probe.row(y);
      for (int x = 0; x < probe_columns; ++x) sum += std::abs(row[x] - row[x + offset]);
    }
    return sum;
  };
  const int across = from_copy(lag);
  return across == 0 ? 0 : std::min(across, from_copy(lag * probe.stride));
}

// The mixed second difference, which is large for dots and small for squared paper.
int cross_difference(GreyView probe, int lag) {
  int sum = 0;
  for (int y = 0; y < probe_rows; ++y) {
    const std::uint8_t *row = probe.row(y), *below = probe.row(y + lag);
    for (int x = 0; x < probe_columns; ++x)
      sum += std::abs(row[x] - row[x + lag] - below[x] + below[x + lag]);
  }
  return sum;
}

// Below the median, so that probes that cross writing have no say.
int usual_difference(const std::vector<GreyView>& probes, int lag) {
  std::vector<int> differences(probes.size());
  std::ranges::transform(probes, differences.begin(),
                         [&](GreyView probe) { return difference(probe, lag); });
  return nth_value(differences, std::ssize(differences) * 2 / 5);
}

constexpr int least_contrast = 5 * probe_area;

float share_dotted(const std::vector<GreyView>& probes) {
  const auto is_dotted = [](GreyView probe) {
    return std::ranges::any_of(std::array{2, 3}, [&](int lag) {
      const int contrast = difference(probe, lag);
      return contrast >= least_contrast && 4 * cross_difference(probe, lag) > 5 * contrast;
    });
  };
  return static_cast<float>(std::ranges::count_if(probes, is_dotted)) / probes.size();
}

// Whether a screen covers the paper. Pixels of writing differ the more, the further apart they are.
// Those of an ordered screen are alike again a cell apart, and those of a diffused one differ as
// much from their neighbours as from any.
bool has_screened_paper(GreyView grey) {
  const auto probes = scatter_probes(grey);
  const float dotted = share_dotted(probes);
  if (dotted < 0.5F) return false;

  ByLag variogram{};
  for (int lag = 1; lag < std::ssize(variogram); ++lag)
    variogram[lag] = usual_difference(probes, lag);
  const int sill = std::ranges::max(variogram);
  if (sill < least_contrast) return false;

  for (int lag = 2, highest = variogram[1]; lag <= widest_cell; ++lag) {
    if (highest - variogram[lag] > 0.3F * sill) return true;
    highest = std::max(highest, variogram[lag]);
  }
  // Tiny writing differs as much too, but leaves room between its lines.
  if (dotted < 0.75F) return false;
  // Finer grain than this is a scanner's noise, which the threshold allows for.
  return 2 * sill >= 5 * least_contrast && std::max(variogram[2], variogram[3]) > 0.85F * sill;
}

struct Roughness {
  std::int64_t runs = 0, tops = 0;  // A top is where a blob or a hole in one begins.
};

// Row y of `ink` lies under row y + `shift` of `above`.
Roughness measure_roughness(const Bitmap& ink, const Bitmap& above, int shift) {
  const Runs runs = find_runs(ink);
  Roughness roughness{std::ssize(runs.all)};
  for (int y = 0; y < runs.height(); ++y) {
    int last_end = -widest_cell;
    for (const Run run : runs.row(y)) {
      const int gap = run.begin - last_end;
      roughness.tops += window(above, y + shift, run.begin - 1, run.end + 1) == 0;
      roughness.tops +=
          gap < widest_cell && std::popcount(window(above, y + shift, last_end, run.begin)) == gap;
      last_end = run.end;
    }
  }
  return roughness;
}

// The cell of a screen that shows only in the strokes, on white paper; or 0. Such strokes are full
// of dots and holes, which a small closing joins up, as it does neither dust nor small writing.
int cell_in_strokes(GreyView grey) {
  constexpr int rows = 32, darkest_paper = 200, lightest_dot = 95, least_tops = 40;
  int step = grey.height / rows;
  while (std::gcd(step, 30) > 1) --step;  // So that the rows fall on every part of a cell.
  const int first = (grey.height - (rows - 1) * step) / 2;
  const auto sample = [&](int top, int lightest) {
    return pack({grey.row(top), rows, grey.width, step * grey.stride}, 0, lightest);
  };
  const Roughness glance =
      measure_roughness(sample(first, lightest_dot), sample(first - 1, lightest_dot), 0);
  if (glance.tops < least_tops || 6 * glance.tops < glance.runs) return 0;
  // A grey that is noisy, or at the threshold, is rough too.
  const std::int64_t not_white = count_ink(sample(first, darkest_paper - 1));
  if (4 * not_white > std::int64_t{rows} * grey.width ||
      not_white > 2 * count_ink(sample(first, lightest_dot / 2)))
    return 0;

  const Bitmap dots = pack(grey, 0, lightest_dot);
  const std::int64_t tops = measure_roughness(dots, dots, -1).tops;
  for (int cell = least_cell; cell <= 6; ++cell) {
    const Bitmap joined = closing(dots, cell - 1, cell - 1);
    const Roughness after = measure_roughness(joined, joined, -1);
    if (3 * after.tops < tops && 11 * after.tops < after.runs) return cell;
  }
  return 0;
}

// The mean of the square round each pixel. Beyond a side, the nearest whole square counts.
Plane box_mean(GreyView grey, int side) {
  Plane means(grey.height, grey.width);
  const int squares = grey.width - side + 1;
  const auto share = static_cast<std::uint16_t>(65535 / (side * side));
  std::vector<std::uint16_t> columns(grey.width), sums(squares);
  const auto add = [](std::span<std::uint16_t> to, const auto* from) {
    std::transform(to.begin(), to.end(), from, to.begin(), std::plus<std::uint16_t>());
  };
  for (int y = 0; y < grey.height; ++y) {
    const int top = std::clamp(y - side / 2, 0, grey.height - side);
    std::ranges::fill(columns, 0);
    std::ranges::fill(sums, 0);
    for (int i = 0; i < side; ++i) add(columns, grey.row(top + i));
    for (int i = 0; i < side; ++i) add(sums, columns.data() + i);
    std::uint8_t *row = means.row(y), *first = row + side / 2;
    std::ranges::transform(sums, first, [share](std::uint16_t sum) {
      return static_cast<std::uint8_t>(std::uint32_t{sum} * share >> 16);
    });
    std::fill(row, first, first[0]);
    std::fill(first + squares, row + grey.width, first[squares - 1]);
  }
  return means;
}

// Two means in a row. One of a cell's size cancels the screen; if that is no whole number of
// pixels, the second must be as large.
struct Blur {
  int first, second = least_cell;

  float width() const { return std::hypot(static_cast<float>(first), static_cast<float>(second)); }
  Plane of(GreyView grey) const { return box_mean(box_mean(grey, first).view(), second); }
};

GreyView middle_of(GreyView grey) {
  constexpr int side = 512;
  const int rows = std::min(side, grey.height), columns = std::min(side, grey.width);
  return {grey.row((grey.height - rows) / 2) + (grey.width - columns) / 2, rows, columns,
          grey.stride};
}

// The blur that best evens out the paper, whatever the screen's kind and angle. It must take a grey
// level off the ripple for each pixel of its width, and more where it is wider than a pen.
Blur choose_blur(GreyView paper) {
  constexpr float usual_pen = 6;
  Blur best{least_cell};
  float least_cost = INFINITY;
  for (int cell = least_cell; cell <= widest_cell; ++cell) {
    for (const Blur blur : {Blur{cell}, Blur{cell, cell - 1}}) {
      float cost = probe_area * blur.width() * std::max(1.F, blur.width() / usual_pen);
      if (cost >= least_cost || blur.second < least_cell) continue;
      const Plane even = blur.of(paper);
      const auto probes = scatter_probes(even.view());
      // One lag might be a period of what is left.
      cost +=
          std::max(usual_difference(probes, cell / 2 + 1), usual_difference(probes, cell / 2 + 2));
      if (cost >= least_cost) continue;
      least_cost = cost;
      best = blur;
    }
  }
  return best;
}

// Unsharp masking, which gives strokes back their width. Levels fall by a quarter, to leave room
// for the overshoot.
void sharpen(Plane& grey, int side) {
  const Plane blurred = box_mean(grey.view(), side);
  std::ranges::transform(grey.pixels, blurred.pixels, grey.pixels.begin(), [](int sharp, int soft) {
    return static_cast<std::uint8_t>(std::clamp((16 * sharp - 10 * soft) / 8, 0, 255));
  });
}

}  // namespace

std::optional<Plane> descreen(GreyView grey) {
  if (std::min(grey.height, grey.width) < 4 * probe_columns) return std::nullopt;
  // A woven cloth round the sheet is no screen, and nor is a picture in its middle.
  const GreyView middle = middle_of(grey);
  const bool is_all_over = has_screened_paper(grey) && share_dotted(scatter_probes(middle)) > 0.3F;
  const Blur blur = is_all_over ? choose_blur(middle) : Blur{cell_in_strokes(grey)};
  if (blur.first == 0) return std::nullopt;
  Plane even = blur.of(grey);
  sharpen(even, std::min(15, static_cast<int>(blur.width()) | 1));
  return even;
}

}  // namespace hwfast::cleaning
