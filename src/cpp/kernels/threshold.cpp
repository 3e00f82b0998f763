#include "kernels/threshold.hpp"

#include "simd/level.hpp"
#include "simd/pack.hpp"

namespace hwfast {

int otsu_threshold(const Histogram& counts) {
  std::int64_t all = 0, all_sum = 0;
  for (int level = 0; level < 256; ++level) {
    all += counts[level];
    all_sum += counts[level] * level;
  }
  std::int64_t dark = 0, dark_sum = 0;
  double best_variance = 0;
  int best = -1;
  for (int level = 0; level < 256; ++level) {
    if (counts[level] == 0) continue;
    dark += counts[level];
    dark_sum += counts[level] * level;
    if (dark == all) break;
    // The gap between the two means, times both counts: undivided, so that equal splits tie.
    const double gap = static_cast<double>(all_sum) * dark - static_cast<double>(dark_sum) * all;
    const double variance = gap * gap / static_cast<double>(dark * (all - dark));
    if (variance > best_variance) {
      best_variance = variance;
      best = level;
    }
  }
  return best;
}

Bitmap binarize(GreyView grey) {
  const int level = otsu_threshold(histogram(grey));
  return level < 0 ? Bitmap(grey.height, grey.width) : pack(grey, 0, level);
}

void binarize(GreyView grey, ImageView<std::uint8_t> out) {
  // No level parts 255 from anything, so this fits a byte.
  const std::uint8_t darkest_paper = otsu_threshold(histogram(grey)) + 1;
  const auto below = simd::use<simd::Pack>().below;
  for (int y = 0; y < grey.height; ++y) below(grey.row(y), grey.width, darkest_paper, out.row(y));
}

}  // namespace hwfast
