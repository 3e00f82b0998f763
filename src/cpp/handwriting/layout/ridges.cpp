#include "handwriting/layout/ridges.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "handwriting/statistics.hpp"

namespace hwfast {
namespace {

// A letter is 8 bands high, and a strip two letter heights wide.
constexpr int bands_per_letter = 8, bands_per_strip = 16;
// In letter heights. Lines further apart are treated as if they were this close.
constexpr int widest_pitch = 4;
// In pitches: the blur, how far a ridge may move from strip to strip, and how near it may come to
// another.
constexpr float blur_across = 0.19F, blur_along = 1, greatest_step = 0.3F, least_distance = 0.6F;
// The closest lines, in bands; and the least sign of them, as a share of the autocorrelation's
// fall.
constexpr int least_pitch = 5;
constexpr float least_ripple = 0.1F;
// A peak below this share of the page's usual height is no sign of a line.
constexpr float weak_share = 0.12F;

// Separate sums, so that the compiler may use vectors without changing their order.
float dot_product(const float* a, const float* b, std::ptrdiff_t count) {
  std::array<float, 16> sums{};
  for (; count >= std::ssize(sums); count -= sums.size(), a += sums.size(), b += sums.size()) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += a[i] * b[i];
  }
  return std::inner_product(a, a + count, b, total_weight(sums));
}

// Lines that touch leave only a ripple on the falling autocorrelation. Gives the shift below
// `longest` that stands highest over the troughs half a shift to either side; 0 if none does.
int ripple(std::span<const float> autocorrelation, int longest) {
  const auto at = [&](int halves) {
    return (autocorrelation[halves / 2] + autocorrelation[(halves + 1) / 2]) / 2;
  };
  int best = 0;
  float most = least_ripple;
  for (int shift = least_pitch; shift < longest && 3 * shift + 1 < 2 * std::ssize(autocorrelation);
       ++shift) {
    const float height = at(2 * shift) - (at(shift) + at(3 * shift)) / 2;
    const float drop = at(0) - at(shift);
    if (height > most * drop && drop > 0) most = height / drop, best = shift;
  }
  return best;
}

// The first shift, in bands, at which the strips look like themselves again; else `longest`.
int period(const CoarseInk& density, int longest) {
  const std::vector<float> cells = blurred(density.cells, density.stride(), 1);
  std::vector<float> autocorrelation;
  for (int shift = 0; shift <= longest; ++shift) {
    const int skipped = std::min(shift, density.bands) * density.stride();
    autocorrelation.push_back(
        dot_product(cells.data() + skipped, cells.data(), std::ssize(cells) - skipped));
  }
  float lowest = autocorrelation[0], best_rise = 0.02F * autocorrelation[0];
  int best = longest;
  for (int shift = 1; shift < longest; ++shift) {
    lowest = std::min(lowest, autocorrelation[shift]);
    const bool is_peak = autocorrelation[shift] > autocorrelation[shift - 1] &&
                         autocorrelation[shift] >= autocorrelation[shift + 1];
    if (is_peak && autocorrelation[shift] - lowest > best_rise) {
      best = shift;
      best_rise =
          2 * (autocorrelation[shift] - lowest);  // Multiples of the period rise about as much.
    }
  }
  const int closer = ripple(autocorrelation, 2 * best / 3);
  return closer > 0 ? closer : best;
}

// Follows ridges from the strongest down; each keeps later ones at a distance.
class Tracer {
 public:
  Tracer(CoarseInk density, float pitch_in_bands)
      : density_(std::move(density)),
        taken_(density_.cells.size()),
        step_(std::max(1, static_cast<int>(greatest_step * pitch_in_bands))),
        clearance_(static_cast<int>(least_distance * pitch_in_bands)) {}

  std::vector<Ridge> trace(float band_height) {
    std::vector<Ridge> ridges;
    for (const int cell : seeds()) {
      if (taken_[cell] != 0) continue;
      const int strip = cell % density_.stride();
      std::vector<int> path(density_.strips, cell / density_.stride());
      Ridge ridge{{}, follow(path, strip, -1), follow(path, strip, 1)};
      take(path, ridge);
      for (const int band : path) ridge.down.push_back((band + 0.5F) * band_height);
      ridges.push_back(std::move(ridge));
    }
    return ridges;
  }

 private:
  // Peaks that are not weak beside the page's usual ones, strongest first.
  std::vector<int> seeds() {
    const auto& cells = density_.cells;
    std::vector<int> peaks;
    double sum = 0, squares = 0;
    for (int band = 0; band < density_.bands; ++band) {
      for (int strip = 0; strip < density_.strips; ++strip) {
        if (!density_.is_peak(band, strip)) continue;
        const double height = density_.at(band, strip);
        peaks.push_back(band * density_.stride() + strip);
        sum += height, squares += height * height;
      }
    }
    weak_ = static_cast<float>(weak_share * squares / sum);
    std::erase_if(peaks, [&](int cell) { return cells[cell] < weak_; });
    std::ranges::sort(peaks, {}, [&](int cell) { return std::pair(-cells[cell], cell); });
    return peaks;
  }

  // Fills the path on one side of a strip, and returns the last strip before another ridge's land.
  int follow(std::vector<int>& path, int strip, int direction) const {
    int band = path[strip], last = strip;
    for (strip += direction; strip >= 0 && strip < density_.strips; strip += direction) {
      if (last == strip - direction) {
        const int next = peak_near(band, strip);
        if (taken_[next * density_.stride() + strip] == 0) band = next, last = strip;
      }
      path[strip] = band;
    }
    return last;
  }

  // Across a gap there is no peak, and the ridge goes straight on.
  int peak_near(int band, int strip) const {
    for (int distance = 0; distance <= step_; ++distance) {
      for (const int near : {band - distance, band + distance}) {
        if (density_.at(near, strip) >= weak_ && density_.is_peak(near, strip)) return near;
      }
    }
    return band;
  }

  void take(const std::vector<int>& path, const Ridge& ridge) {
    for (int strip = ridge.first_strip; strip <= ridge.last_strip; ++strip) {
      const int last = std::min(density_.bands - 1, path[strip] + clearance_);
      for (int band = std::max(0, path[strip] - clearance_); band <= last; ++band) {
        taken_[band * density_.stride() + strip] = 1;
      }
    }
  }

  CoarseInk density_;
  std::vector<std::uint8_t> taken_;
  int step_, clearance_;
  float weak_ = 0;
};

}  // namespace

std::vector<int> Ridges::nearest_by_cell() const {
  std::vector<int> nearest(strips * bands);
  std::vector<std::pair<float, int>> passing;
  for (int strip = 0; strip < strips; ++strip) {
    passing.clear();
    for (const bool any : {false, true}) {
      if (!passing.empty()) break;
      for (int i = 0; i < std::ssize(all); ++i) {
        const bool owns = all[i].first_strip <= strip && strip <= all[i].last_strip;
        if (owns || any) passing.emplace_back(all[i].down[strip], i);
      }
    }
    std::ranges::sort(passing);
    auto here = passing.begin();
    for (int band = 0; band < bands; ++band) {
      const float down = (band + 0.5F) * band_height;
      while (here + 1 != passing.end() && here[1].first - down < down - here->first) ++here;
      nearest[band * strips + strip] = here->second;
    }
  }
  return nearest;
}

CoarseInk coarsen(const DeskewedInk& ink) {
  CoarseInk density{};
  // Specks strewn over a vast sheet must not make the picture far larger than the ink.
  const float most_cells = 1e6F + 4.F * ink.runs.size();
  const float least_height = std::sqrt(ink.width * ink.height / (bands_per_strip * most_cells));
  density.band_height = std::max({1.F, least_height, ink.letter_height / bands_per_letter});
  density.strip_width = density.band_height * bands_per_strip;
  density.strips = static_cast<int>(ink.width / density.strip_width) + 1;
  density.bands = static_cast<int>(ink.height / density.band_height) + 1;

  // A long run counts as a short one: underlines and flourishes make no line.
  density.cells.resize(density.stride() * density.bands);
  const float longest_run = 2 * ink.pen_width;
  for (const PlacedRun& run : ink.runs) {
    const int cell = density.band_of(run) * density.stride() + density.strip_of(run);
    density.cells[cell] += std::min<float>(run.length(), longest_run);
  }
  const int pitch =
      std::min(period(density, 6 * bands_per_letter), widest_pitch * bands_per_letter);
  density.pitch = pitch * density.band_height;
  return density;
}

Ridges trace_ridges(CoarseInk density) {
  const CoarseGrid grid = density;
  const float pitch = std::round(grid.pitch / grid.band_height);
  density.cells = blurred(density.cells, density.stride(), blur_across * pitch);
  density.cells = blurred(density.cells, 1, blur_along * pitch / bands_per_strip);
  return {grid, Tracer(std::move(density), pitch).trace(grid.band_height)};
}

}  // namespace hwfast
