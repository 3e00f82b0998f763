#include "handwriting/cleaning/survey.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "kernels/runs.hpp"
#include "simd/level.hpp"
#include "simd/pack.hpp"

namespace hwfast::cleaning {
namespace {

constexpr int sampled_rows = 128;

int row_step(int height) { return std::max(1, height / sampled_rows); }

// A piece of one row.
struct Stretch {
  const std::uint8_t* pixels;
  int length, darkest, lightest;
  float mean;

  int contrast() const { return lightest - darkest; }
};

Stretch measure_stretch(const std::uint8_t* pixels, int length) {
  std::uint8_t darkest = 255, lightest = 0;
  std::uint32_t sum = 0;
  for (int x = 0; x < length; ++x) {
    darkest = std::min(darkest, pixels[x]);
    lightest = std::max(lightest, pixels[x]);
    sum += pixels[x];
  }
  return {pixels, length, darkest, lightest, static_cast<float>(sum) / length};
}

int stretch_length(GreyView grey) { return std::clamp(grey.width / 512 * 64, 256, 1024); }

// Rows are cut at varying columns, so that an upright edge falls everywhere in its stretches.
std::vector<Stretch> sample_stretches(GreyView grey) {
  const int length = stretch_length(grey), step = row_step(grey.height);
  std::vector<Stretch> stretches;
  for (int y = step / 2, shift = 0; y < grey.height; y += step, shift = (shift + 97) % length) {
    for (int x = grey.width > 2 * length ? shift : 0; x < grey.width; x += length) {
      stretches.push_back(measure_stretch(grey.row(y) + x, std::min(length, grey.width - x)));
    }
  }
  return stretches;
}

// The median length of the runs that touch neither side. Specks count for less than strokes.
int usual_run_length(const Bitmap& rows) {
  constexpr int longest = 96, full_weight = 6;
  std::array<std::int64_t, longest + 1> weights{};
  for (const Run run : find_runs(rows).all) {
    if (run.begin == 0 || run.end == rows.width() || run.length() > longest) continue;
    weights[run.length()] += std::min(run.length(), full_weight);
  }
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  // Below the median, since a row crosses most strokes at a slant.
  const auto usual = std::ranges::lower_bound(weights, weights.back() * 2 / 5);
  return std::max<int>(1, usual - weights.begin());
}

}  // namespace

bool has_light_ink(GreyView grey) {
  // Where a stretch crosses strokes, its mean lies near the paper's end of its range.
  float for_dark = 0, for_light = 0;
  for (const Stretch& stretch : sample_stretches(grey)) {
    const float lean = 2 * stretch.mean - stretch.darkest - stretch.lightest;
    (lean > 0 ? for_dark : for_light) += lean * lean * stretch.contrast();
  }
  return for_light > 2 * for_dark;
}

int measure_pen(const Bitmap& ink) {
  const int step = row_step(ink.height() / 2);
  Bitmap rows(ink.height() / step, ink.width());
  for (int y = 0; y < rows.height(); ++y) {
    std::copy_n(ink.row(y * step), ink.words_per_row(), rows.row(y));
  }
  return usual_run_length(rows);
}

int measure_pen(GreyView grey, bool light_ink) {
  std::vector<Stretch> stretches = sample_stretches(grey);
  int most_contrast = 0;
  for (const Stretch& stretch : stretches) {
    most_contrast = std::max(most_contrast, stretch.contrast());
  }
  std::erase_if(stretches, [&](const Stretch& one) { return 3 * one.contrast() <= most_contrast; });
  Bitmap rows(static_cast<int>(stretches.size()), stretch_length(grey));
  const auto in_range = simd::use<simd::Pack>().in_range;
  for (int y = 0; y < rows.height(); ++y) {
    const Stretch& stretch = stretches[y];
    const int middle = (stretch.darkest + stretch.lightest) / 2;
    in_range(stretch.pixels, stretch.length, light_ink ? middle + 1 : 0, light_ink ? 255 : middle,
             rows.row(y));
  }
  return usual_run_length(rows);
}

}  // namespace hwfast::cleaning
