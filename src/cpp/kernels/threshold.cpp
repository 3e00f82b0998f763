#include "kernels/threshold.hpp"

namespace hwfast {

Histogram histogram(GreyView grey) {
  Histogram counts{};
  for (int y = 0; y < grey.height; ++y) {
    for (int x = 0; x < grey.width; ++x) ++counts[grey.row(y)[x]];
  }
  return counts;
}

int otsu_threshold(const Histogram& counts) {
  double all = 0, all_sum = 0;
  for (int level = 0; level < 256; ++level) {
    all += counts[level];
    all_sum += counts[level] * level;
  }
  double dark = 0, dark_sum = 0, best_variance = 0;
  int best = -1;
  for (int level = 0; level < 256; ++level) {
    dark += counts[level];
    dark_sum += counts[level] * level;
    if (dark == 0 || dark == all) continue;
    const double gap = (all_sum - dark_sum) / (all - dark) - dark_sum / dark;
    if (const double variance = dark * (all - dark) * gap * gap; variance > best_variance) {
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

}  // namespace hwfast
