#include "handwriting/geometry/pen_width.hpp"

#include <array>

#include "handwriting/statistics.hpp"

namespace hwfast {
namespace {

constexpr int last_bin = 255;

template <class Weigh>
auto weights_by_length(const Runs& runs, Weigh weigh) {
  std::array<std::int64_t, last_bin + 1> weights{};
  for (const Run run : runs.all) weights[std::min(run.length(), last_bin)] += weigh(run);
  return weights;
}

}  // namespace

int pen_width(const Runs& runs) {
  return quantile_bin(weights_by_length(runs, [](Run) { return 1; }), 0.5);
}

int pen_width_amid_clutter(const Bitmap& ink) {
  constexpr int longest = 96, full_weight = 6;
  const auto weights = weights_by_length(find_runs(ink), [&](Run run) {
    const bool is_stroke = run.begin > 0 && run.end < ink.width() && run.length() <= longest;
    return is_stroke ? std::min(run.length(), int{full_weight}) : 0;
  });
  // Below the median, since a row crosses most strokes at a slant.
  return std::max(1, bin_reaching(weights, total_weight(weights) * 2 / 5));
}

}  // namespace hwfast
