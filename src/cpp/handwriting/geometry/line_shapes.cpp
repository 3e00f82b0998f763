#include "handwriting/geometry/line_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "handwriting/geometry/deskew.hpp"
#include "handwriting/statistics.hpp"
#include "handwriting/traversal.hpp"

namespace hwfast {
namespace {

// Lengths are in pixels at scale 1, where a small letter is about 30 high.
constexpr float band_height = 3, strip_width = 120, longest_dot = 45;
// In bands: half a small letter, a whole one, and about half the distance between lines.
constexpr int near = 4, far = 12, around = 20;

const auto cosines = [] {
  std::array<float, 256> table{};
  for (int i = 0; i < 256; ++i) table[i] = std::cos(i * std::numbers::pi / 128);
  return table;
}();

// Measured round a diamond and not a circle, which is at most 4 degrees out and needs no arc
// tangent.
std::uint8_t direction_of(float row, float column) {
  const float quarters = 1 - column / (std::abs(row) + std::abs(column) + 1e-6F);
  return static_cast<int>(256.5F + 64 * std::copysign(quarters, row));
}

struct Cell {
  int band, strip;
};

// The row profiles of upright strips of the page. A strip is a few letters wide, so lines may bend.
class Profiles {
 public:
  // Ink beyond these many bands and strips is heaped on the last, which bounds the memory.
  static constexpr Cell greatest{4000, 200};

  explicit Profiles(Cell last)
      : stride_(last.strip + 3), above_((last.band + 2 * around + 2) * stride_) {}

  void add(Cell cell) { ++above_[index(cell, 1)]; }
  // Once all are added.
  void accumulate() {
    for (std::size_t i = stride_; i < above_.size(); ++i) above_[i] += above_[i - stride_];
  }

  // The points in the bands from `first` to `last` below a cell's, in the strips on either side.
  int beside(Cell cell, int first, int last) const {
    const int *top = &above_[index(cell, first)], *bottom = &above_[index(cell, last + 1)];
    return bottom[-1] + bottom[1] - top[-1] - top[1];
  }
  // The same with its own strip.
  int across(Cell cell, int first, int last) const {
    return beside(cell, first, last) + above_[index(cell, last + 1)] - above_[index(cell, first)];
  }

 private:
  int index(Cell cell, int down) const {
    return (cell.band + around + down) * stride_ + cell.strip + 1;
  }

  int stride_;
  std::vector<int> above_;
};

std::vector<int> binned(const std::vector<float>& values, float width, int greatest) {
  float least = values[0];
  for (const float value : values) least = std::min(least, value);
  std::vector<int> bins(values.size());
  std::ranges::transform(values, bins.begin(), [&](float value) {
    return static_cast<int>(std::min<float>((value - least) * (1 / width), greatest));
  });
  return bins;
}

}  // namespace

LineShapes::LineShapes(const Contours& contours, const SkewAndScale& geometry, int samples) {
  const Legs legs = sample(contours, geometry, samples);
  if (rows_.empty()) return;
  find_directions(legs);
  find_weights();
}

LineShapes::Legs LineShapes::sample(const Contours& contours, const SkewAndScale& geometry,
                                    int most) {
  std::array<int, leg_lengths.size()> steps{};
  std::ranges::transform(leg_lengths, steps.begin(), [&](int length) {
    return std::max<int>(1, std::lround(length * geometry.scale));
  });
  const std::int64_t shortest = std::max(8, 2 * steps[0]);
  const std::int64_t stride = 1 + std::ssize(contours.codes) / most;
  const Deskewing deskewed(geometry);

  Legs legs;
  for (Chords& leg : legs) leg = {Floats(most), Floats(most)};
  rows_.reserve(most);
  columns_.reserve(most);
  std::vector<Point> pixels;
  std::int64_t next = 0;
  for (int contour = 0; contour < contours.size(); ++contour) {
    const auto codes = codes_of(contours, contour);
    const std::int64_t length = std::ssize(codes);
    if (length < shortest) continue;
    const bool is_dot = length < longest_dot * geometry.scale && contours.is_hole[contour] == 0;
    if (next < length) list_pixels(contours, contour, pixels);
    for (; next < length; next += stride) {
      const Point at = pixels[next];
      const auto keep = [&](Chords& leg, Point from, Point to) {
        leg.rows[rows_.size()] = to.row - from.row;
        leg.columns[rows_.size()] = to.column - from.column;
      };
      for (std::size_t i = 0; i < steps.size(); ++i) {
        // Round a small contour the legs shorten, so that they do not pass each other.
        const std::int64_t leg = std::min<std::int64_t>(steps[i], length * 2 / 5);
        keep(legs[2 * i], pixels[next - leg + (next < leg ? length : 0)], at);
        keep(legs[2 * i + 1], at, pixels[next + leg - (next + leg < length ? 0 : length)]);
      }
      const Place place = deskewed(at.row, at.column);
      if (is_dot) dots_.push_back(rows_.size());
      rows_.push_back(place.row);
      columns_.push_back(place.column);
    }
    next -= length;
  }
  for (Chords& leg : legs) {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Place chord = deskewed(leg.rows[i], leg.columns[i]);
      leg.rows[i] = chord.row;
      leg.columns[i] = chord.column;
    }
  }
  return legs;
}

void LineShapes::find_directions(const Legs& legs) {
  // The slant is that of the chords across a hinge, of which the steep ones weigh most.
  const std::size_t count = rows_.size();
  float across = 0, down = 1;
  for (std::size_t i = 0; i < count; ++i) {
    const float row = legs[2].rows[i] + legs[3].rows[i], cube = row * row * row;
    across += cube * (legs[2].columns[i] + legs[3].columns[i]);
    down += cube * row;
  }
  const float slant = across / down;
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    directions_[leg].resize(count);
    std::transform(legs[leg].rows.data(), legs[leg].rows.data() + count, legs[leg].columns.data(),
                   directions_[leg].data(), [slant](float row, float column) {
                     return direction_of(row, column - slant * row);
                   });
  }
}

void LineShapes::find_weights() {
  const int count = std::ssize(rows_);
  const std::vector<int> bands = binned(rows_, band_height, Profiles::greatest.band);
  const std::vector<int> strips = binned(columns_, strip_width, Profiles::greatest.strip);
  const Cell last{std::ranges::max(bands), std::ranges::max(strips)};

  Profiles all(last);
  std::vector<int> by_band(last.band + 1);
  for (int i = 0; i < count; ++i) {
    all.add({bands[i], strips[i]});
    ++by_band[bands[i]];
  }
  all.accumulate();
  // A few points beyond the writing are dirt.
  const int top = quantile_bin(by_band, 0.004), bottom = quantile_bin(by_band, 0.996);
  const float outermost = std::ranges::count_if(
      bands, [&](int band) { return band < top + around || band > bottom - around; });

  for (Floats& weights : weights_) weights.resize(count);
  const auto at = [&](Weight weight, int i) -> float& {
    return weights_[static_cast<int>(weight)][i];
  };
  for (int i = 0; i < count; ++i) {
    const Cell cell{bands[i], strips[i]};
    // What a band would hold if the ink round about were evenly spread.
    constexpr float span = 2 * around + 1;
    const float per_even = span / all.across(cell, -around, around);
    const auto balance = [&](int reach) {
      return (all.across(cell, 1, reach) - all.across(cell, -reach, -1)) * per_even / reach;
    };
    at(Weight::one, i) = 1;
    at(Weight::depth, i) = (all.across(cell, -near, near) - 1) * per_even / (2 * near + 1) - 1;
    // Against all the ink round about, or a stroke that just crosses into the next strip would do.
    const float excess =
        all.beside(cell, -near, near) / (2 * near + 1.F) - all.beside(cell, -around, around) / span;
    at(Weight::continuation, i) = 1.5F * excess * per_even;
    at(Weight::near_balance, i) = balance(near);
    at(Weight::far_balance, i) = balance(far);
    at(Weight::opening, i) =
        ((cell.band < top + around) - (cell.band > bottom - around)) * (count / outermost);
  }
  // A mean over the dots, which tends to zero if they are few.
  const float per_dot = count / (dots_.size() + 0.01F * count);
  for (const int i : dots_) at(Weight::dot_balance, i) = per_dot * at(Weight::far_balance, i);
}

float LineShapes::measure(const Cue& cue) const {
  const Floats& weights = weights_[static_cast<int>(cue.weight)];
  const std::uint8_t* in = directions_[2 * cue.leg].data();
  const std::uint8_t* out = directions_[2 * cue.leg + 1].data();
  const std::size_t count = weights.size();
  std::vector<std::uint8_t> angles(count);
  std::transform(in, in + count, out, angles.data(), [cue](std::uint8_t a, std::uint8_t b) {
    return cue.in * a + cue.out * b + cue.phase * 32;
  });
  // Several sums, since each addition waits for the one before it.
  std::array<float, 4> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= count; i += sums.size()) {
    for (std::size_t k = 0; k < sums.size(); ++k)
      sums[k] += weights[i + k] * cosines[angles[i + k]];
  }
  for (; i < count; ++i) sums[0] += weights[i] * cosines[angles[i]];
  return count > 0 ? total_weight(sums) / count : 0;
}

float LineShapes::left_alignment() const {
  // Each slab is high enough to hold a line. A margin is never straighter than a few pixels.
  constexpr float slab_height = 100, play = 5;
  if (rows_.empty()) return 0;
  const std::vector<int> slab_of = binned(rows_, slab_height, Profiles::greatest.band);
  struct Slab {
    float left = INFINITY, right = -INFINITY;
    std::size_t count = 0;
  };
  std::vector<Slab> slabs(std::ranges::max(slab_of) + 1);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    Slab& slab = slabs[slab_of[i]];
    slab = {std::min(slab.left, columns_[i]), std::max(slab.right, columns_[i]), slab.count + 1};
  }
  const std::size_t sparse = rows_.size() / slabs.size() / 4;
  std::erase_if(slabs, [&](const Slab& slab) { return slab.count <= sparse; });
  if (slabs.size() < 4) return 0;
  Floats lefts, rights;
  for (std::size_t i = 1; i < slabs.size(); ++i) {
    lefts.push_back(std::abs(slabs[i].left - slabs[i - 1].left));
    rights.push_back(std::abs(slabs[i].right - slabs[i - 1].right));
  }
  const float left = median(lefts) + play, right = median(rights) + play;
  return (right - left) / (right + left);
}

}  // namespace hwfast
