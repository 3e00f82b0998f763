#include "handwriting/cleaning/line_structure.hpp"

#include <cmath>
#include <cstdint>

#include "handwriting/traversal.hpp"

namespace hwfast::cleaning {
namespace {

// Tuned on IAM, Arabic and medieval pages against photographs, maps and drawings.
// Lengths are in letter heights.
constexpr int paths_per_letter = 6;
constexpr int stretch = 5;  // Crossings are counted over this length.
constexpr int shortest_line = 7;
constexpr float valley_reach = 1.2F;
// A crossing counts 1, and this much more for each letter height of its width.
constexpr float width_count = 32;
// What a path along a line crosses in a stretch.
constexpr float least_strokes = 3.5F;
// The most that the paths beside a line may count, in sixteenths of the line's.
constexpr int valley = 9, clear_valley = 5;

// A count for each path and each letter height along it. A column's paths are adjacent, and it has
// spare ones at both ends.
using Counts = std::vector<std::int16_t>;

// Each count becomes a fold of those at `taps` places from `first` on, `step` apart.
template <class Fold>
Counts fold_near(const Counts& counts, std::ptrdiff_t first, std::ptrdiff_t step, int taps,
                 Fold fold) {
  Counts folded(counts.size());
  const std::ptrdiff_t begin = std::max<std::ptrdiff_t>(0, -first);
  const std::ptrdiff_t end =
      std::ssize(counts) - std::max<std::ptrdiff_t>(0, first + (taps - 1) * step);
  std::copy(counts.begin() + begin + first, counts.begin() + end + first, folded.begin() + begin);
  for (int tap = 1; tap < taps; ++tap) {
    const std::ptrdiff_t offset = first + tap * step;
    for (std::ptrdiff_t i = begin; i < end; ++i) folded[i] = fold(folded[i], counts[i + offset]);
  }
  return folded;
}

constexpr auto sum = [](std::int16_t a, std::int16_t b) {
  return static_cast<std::int16_t>(a + b);
};
constexpr auto least = [](std::int16_t a, std::int16_t b) { return std::min(a, b); };
constexpr auto most = [](std::int16_t a, std::int16_t b) { return std::max(a, b); };

}  // namespace

LineStructure::LineStructure(const InkComponents& page, int size, bool is_sideways)
    : size_(size),
      spacing_(std::max(1, (size + paths_per_letter / 2) / paths_per_letter)),
      is_sideways_(is_sideways),
      length_(is_sideways ? page.ink.height() : page.ink.width()),
      breadth_(is_sideways ? page.ink.width() : page.ink.height()) {
  const float per_size = width_count / size;
  const auto count_of = [&](int width) {
    return static_cast<std::int16_t>(1.5F + per_size * std::min(width, size));
  };
  if (is_sideways) {
    for_each_run(page.labelled, [&](int y, Run run, int label) {
      if (!page.all[label].is_firm()) return;
      for (int x = (run.end - 1) / spacing_ * spacing_; x >= run.begin; x -= spacing_) {
        if (page.ink.at(y - 1, x)) continue;
        int width = 1;
        while (width < size && page.ink.at(y + width, x)) ++width;
        crossings_.push_back({y, x, label, count_of(width)});
      }
    });
    return;
  }
  const Runs& runs = page.labelled.runs;
  crossings_.reserve(runs.all.size() / spacing_ * 5 / 4);
  for (int y = 0; y < runs.height(); y += spacing_) {
    for (int i = runs.row_starts[y]; i < runs.row_starts[y + 1]; ++i) {
      const int label = page.labelled.component[i];
      if (page.all[label].is_firm())
        crossings_.push_back({runs.all[i].begin, y, label, count_of(runs.all[i].length())});
    }
  }
}

void LineStructure::find_lines(float slope) {
  // No line so steep fits a narrow strip, and its grid would outgrow the page.
  if (crossings_.empty() || std::abs(slope) * length_ > 4.F * breadth_) return;
  const int reach = static_cast<int>(valley_reach * size_ / spacing_);
  const int spare_paths = reach + 2 + static_cast<int>(std::abs(slope) * length_ / spacing_);
  const std::ptrdiff_t column = breadth_ / spacing_ + 2 * spare_paths + 2;
  const float per_size = 1.F / size_, per_spacing = 1.F / spacing_;
  const float first_path = spare_paths + 0.5F;
  const auto cell_of = [&](const Crossing& one) {
    return (static_cast<int>(one.along * per_size) + shortest_line) * column +
           static_cast<int>((one.across - slope * one.along) * per_spacing + first_path);
  };
  Counts counts((length_ / size_ + 2 * shortest_line + 2) * column);
  std::int64_t total = 0;
  for (const Crossing& one : crossings_) {
    const std::ptrdiff_t cell = cell_of(one);
    total += one.count;
    counts[cell] = sum(counts[cell], one.count);
  }

  // Each path is taken with the next, which halves the noise.
  counts = fold_near(fold_near(counts, -stretch / 2 * column, column, stretch, sum), 0, 1, 2, sum);
  const Counts above = fold_near(counts, -reach, 1, reach, least);
  const auto least_count = static_cast<int>(2 * least_strokes * total / crossings_.size());
  // 1 on a line, and 2 on a clear one.
  Counts ridges(counts.size());
  for (std::ptrdiff_t i = 0; i + reach + 1 < std::ssize(counts); ++i) {
    const int beside = 16 * most(above[i], above[i + reach + 1]);
    ridges[i] = (counts[i] >= least_count) *
                ((beside <= valley * counts[i]) + (beside <= clear_valley * counts[i]));
  }
  // An opening leaves the long ridges. They are widened first, since lines waver.
  ridges = fold_near(ridges, -1, 1, 2, most);
  ridges = fold_near(ridges, 0, column, shortest_line, least);
  ridges = fold_near(ridges, (1 - shortest_line) * column, column, shortest_line, most);
  for (Crossing& one : crossings_) {
    const int ridge = ridges[cell_of(one)];
    one.is_in_line |= ridge > 0;
    one.is_in_clear_line |= ridge > 1;
  }
}

std::vector<float> LineStructure::shares_in_lines(const InkComponents& page) const {
  std::vector<float> shares(page.all.size()), counts(page.all.size());
  for (const Crossing& one : crossings_) {
    shares[one.component] += one.is_in_line;
    ++counts[one.component];
  }
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] /= std::max(1.F, counts[i]);
  return shares;
}

float LineStructure::share_in_clear_lines() const {
  return std::ranges::count_if(crossings_, &Crossing::is_in_clear_line) /
         std::max<float>(1, crossings_.size());
}

}  // namespace hwfast::cleaning
