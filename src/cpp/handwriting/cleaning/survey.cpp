#include "handwriting/cleaning/survey.hpp"

#include <algorithm>
#include <vector>

#include "handwriting/geometry/pen_width.hpp"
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
  return pen_width_amid_clutter(rows);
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
  return pen_width_amid_clutter(rows);
}

}  // namespace hwfast::cleaning
