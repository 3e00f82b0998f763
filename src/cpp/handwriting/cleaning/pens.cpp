#include "handwriting/cleaning/pens.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <vector>

#include "handwriting/statistics.hpp"
#include "kernels/runs.hpp"

namespace hwfast::cleaning {
namespace {

// Tuned on French manuscripts, wills and notebooks, and on IAM pages marked in seven colours.
// Tints within `spread` are alike, and pens differ by `least_difference` or more.
constexpr float spread = 0.035F, least_difference = 0.075F;
constexpr int most_pens = 4;

// At the strokes that some rows cross, from the top. So a pen counts by its length, not its width.
std::vector<Tint> sample_tints(ScanView scan, const Paper& paper, const Bitmap& ink,
                               const Bitmap& covered, int count) {
  const int step = std::max(1, ink.height() / (count / 6));
  Bitmap rows(ink.height() / step, ink.width());
  for (int y = 0; y < rows.height(); ++y) {
    std::copy_n(ink.row(y * step), ink.words_per_row(), rows.row(y));
  }
  const Runs runs = find_runs(rows);
  const int stride = 1 + static_cast<int>(runs.all.size()) / count;
  std::vector<Tint> samples;
  for (int i = 0, y = 0; i < std::ssize(runs.all); i += stride) {
    while (runs.row_starts[y + 1] <= i) ++y;
    const Point pixel{y * step, (runs.all[i].begin + runs.all[i].end) / 2};
    if (covered.height() > 0 && covered.at(pixel.row, pixel.column)) {
      // It counts for the pen beside it.
      if (!samples.empty()) samples.push_back(samples.back());
      continue;
    }
    const std::optional<Rgb> under = paper_colour(scan, paper, pixel);
    if (!under) continue;
    if (const auto tint = measure_tint<wide_window>(scan, pixel, *under)) samples.push_back(*tint);
  }
  return samples;
}

// A vivid ink varies more than a dull one.
bool differ(Tint a, Tint b) {
  return distance(a, b) >= std::max({least_difference, distance(a, {}) / 2, distance(b, {}) / 2});
}

int count_alike(const std::vector<Tint>& samples, Tint tint) {
  return static_cast<int>(
      std::ranges::count_if(samples, [&](Tint sample) { return distance(sample, tint) < spread; }));
}

// Whether so many samples are like each other, and unlike the usual one.
bool has_outliers(std::vector<Tint> samples, int least_count) {
  if (samples.empty()) return false;
  std::vector<float> warmth, magenta;
  for (const Tint sample : samples) {
    warmth.push_back(sample.warmth);
    magenta.push_back(sample.magenta);
  }
  const Tint usual{median(warmth), median(magenta)};
  std::erase_if(samples, [&](Tint sample) { return !differ(sample, usual); });
  return std::ranges::any_of(
      samples, [&](Tint sample) { return count_alike(samples, sample) >= least_count; });
}

// A step of the mean shift.
Tint mean_alike(const std::vector<Tint>& samples, Tint tint) {
  Tint sum{};
  int count = 0;
  for (const Tint sample : samples) {
    if (distance(sample, tint) >= spread) continue;
    sum = {sum.warmth + sample.warmth, sum.magenta + sample.magenta};
    ++count;
  }
  return {sum.warmth / count, sum.magenta / count};
}

// The peaks of the samples' density with a valley between them. One ink that fades leaves none.
std::vector<Tint> find_modes(const std::vector<Tint>& samples) {
  std::multimap<int, Tint, std::greater<>> peaks;
  for (std::size_t i = 0; i < samples.size(); i += 1 + samples.size() / 250) {
    peaks.emplace(count_alike(samples, samples[i]), samples[i]);
  }

  const int least_count = std::max(6, static_cast<int>(samples.size()) / 250);
  std::vector<Tint> modes;
  for (const auto& [count, tint] : peaks) {
    if (count < least_count || std::ssize(modes) == most_pens) break;
    const auto is_apart = [&](Tint mode) {
      if (!differ(mode, tint)) return false;
      return std::ranges::any_of(std::array{0.35F, 0.5F, 0.65F}, [&](float way) {
        const Tint between{std::lerp(mode.warmth, tint.warmth, way),
                           std::lerp(mode.magenta, tint.magenta, way)};
        return 2 * count_alike(samples, between) < count;
      });
    };
    // Where two pens cross, their tints mix.
    const bool is_mixture =
        modes.size() >= 2 &&
        distance(modes[0], tint) + distance(tint, modes[1]) < 1.15F * distance(modes[0], modes[1]);
    if (!is_mixture && std::ranges::all_of(modes, is_apart))
      modes.push_back(mean_alike(samples, tint));
  }
  return modes;
}

// The one that wrote most. A marker's comments may be as long as the answer, though. They are more
// often red or green, follow it, and come with ticks and corrections in its midst.
int choose_main_pen(const std::vector<Tint>& samples, const std::vector<Tint>& pens) {
  constexpr float head_start = 0.5F, marking_colour = 0.83F, intruder = 0.3F;
  const int count = static_cast<int>(samples.size()), reach = count / 30 + 1;
  std::vector<int> owners(count);
  std::ranges::transform(samples, owners.begin(),
                         [&](Tint sample) { return nearest_pen(pens, sample); });
  std::vector<float> votes(pens.size());
  std::vector<int> intrusions(pens.size());
  for (int i = 0; i < count; ++i) {
    votes[owners[i]] += 1 + head_start * (count - i) / count;
    const auto first = owners.begin() + std::max(0, i - reach),
               last = owners.begin() + std::min(count, i + reach);
    intrusions[owners[i]] += 4 * std::count(first, last, owners[i]) < last - first;
  }
  const int all_intrusions = total_weight(intrusions);
  for (std::size_t i = 0; i < pens.size(); ++i) {
    const bool is_red = pens[i].warmth > 0.05F && pens[i].magenta > 0.05F;
    if (is_red || pens[i].magenta < -0.08F) votes[i] *= marking_colour;
    if (200 * intrusions[i] > count && 5 * intrusions[i] > 4 * all_intrusions) votes[i] *= intruder;
  }
  return static_cast<int>(std::ranges::max_element(votes) - votes.begin());
}

}  // namespace

int nearest_pen(const std::vector<Tint>& pens, Tint tint) {
  const auto nearest =
      std::ranges::min_element(pens, {}, [&](Tint pen) { return distance(pen, tint); });
  return static_cast<int>(nearest - pens.begin());
}

std::vector<Tint> find_pens(ScanView scan, const Paper& paper, const Bitmap& writing,
                            const Bitmap& covered) {
  constexpr int least_side = 32, first_look = 500, least_outliers = 4, close_look = 2000;
  if (std::min(writing.height(), writing.width()) < least_side) return {};
  if (!has_outliers(sample_tints(scan, paper, writing, covered, first_look), least_outliers))
    return {};
  const std::vector<Tint> samples = sample_tints(scan, paper, writing, covered, close_look);
  std::vector<Tint> pens = find_modes(samples);
  if (pens.size() < 2) return {};

  std::swap(pens[0], pens[choose_main_pen(samples, pens)]);
  return pens;
}

}  // namespace hwfast::cleaning
