#include "handwriting/features/fragments.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <vector>

#include "handwriting/traversal.hpp"
#include "kernels/components.hpp"

namespace hwfast {
namespace {

// A run, with its row counted from the top of its band and its columns from its component's left.
struct BandRun {
  std::int32_t row;
  Run run;
};

// The bands of all components, one after another.
struct Bands {
  std::vector<BandRun> runs;
  std::vector<std::int32_t> starts;

  int size() const { return static_cast<int>(starts.size()) - 1; }
  std::span<const BandRun> operator[](int band) const {
    return {runs.data() + starts[band], runs.data() + starts[band + 1]};
  }
};

Bands sort_into_bands(const Bitmap& ink, int size) {
  const LabelledRuns labelled = label_runs(ink);
  const std::vector<Component> components = measure_components(labelled);
  std::vector<int> first_bands{0};
  for (const Component& component : components) {
    first_bands.push_back(first_bands.back() + (component.box.height() + size - 1) / size);
  }
  const auto each_run = [&](auto visit) {
    for_each_run(labelled, [&](int y, Run run, int component) {
      const Box& box = components[component].box;
      visit(first_bands[component] + (y - box.top) / size,
            BandRun{(y - box.top) % size, {run.begin - box.left, run.end - box.left}});
    });
  };
  Bands bands{std::vector<BandRun>(labelled.runs.all.size()),
              std::vector<std::int32_t>(first_bands.back() + 1)};
  each_run([&](int band, BandRun) { ++bands.starts[band]; });
  std::partial_sum(bands.starts.begin(), bands.starts.end(), bands.starts.begin());
  each_run([&](int band, BandRun placed) { bands.runs[--bands.starts[band]] = placed; });
  return bands;
}

Word low_bits(int count) { return (Word{1} << count) - 1; }

// Appends `size` words, one a row, for each window of the band.
void slide_along(std::span<const BandRun> runs, int size, std::vector<Word>& rows) {
  int width = 0;
  for (const BandRun& placed : runs) width = std::max(width, placed.run.end);
  // The last row gathers the ink of all the others.
  Bitmap band(size + 1, width);
  for (const auto& [row, run] : runs) band.fill(row, run.begin, run.end);
  for (int y = 0; y < size; ++y) {
    for (int i = 0; i < band.words_per_row(); ++i) band.row(size)[i] |= band.row(y)[i];
  }
  for (int left = 0; left < width; left += size) {
    while (!band.at(size, left)) ++left;
    for (int y = 0; y < size; ++y) rows.push_back(bits_at(band.row(y), left) & low_bits(size));
  }
}

}  // namespace

Bitmap cut_windows(const Bitmap& ink, int size) {
  const Bands bands = sort_into_bands(ink, size);
  std::vector<Word> rows;
  for (int band = 0; band < bands.size(); ++band) slide_along(bands[band], size, rows);
  Bitmap windows(rows.size() / size, size * size);
  const Word* row = rows.data();
  for (int window = 0; window < windows.height(); ++window) {
    Word* words = windows.row(window);
    for (int at = 0; at < size * size; at += size, ++row) {
      words[at / word_bits] |= *row << at % word_bits;
      words[at / word_bits + 1] |= *row >> 1 >> (word_bits - 1 - at % word_bits);
    }
  }
  return windows;
}

PatternCounts count_patterns(const Bitmap& windows, int size) {
  constexpr int margin = pattern_spacings.back();
  std::array<Word, largest_window + 2 * margin> padded{};
  Word* const rows = padded.data() + margin;
  PatternCounts counts{};
  for (int window = 0; window < windows.height(); ++window) {
    for (int y = 0; y < size; ++y)
      rows[y] = bits_at(windows.row(window), y * size) & low_bits(size);
    for (int y = 0; y < size; ++y) {
      const Word edge = rows[y] & ~(rows[y - 1] & rows[y + 1] & rows[y] << 1 & rows[y] >> 1);
      for (std::size_t i = 0; i < pattern_spacings.size() && edge != 0; ++i) {
        const int far = pattern_spacings[i];
        const Word above = rows[y - far], here = rows[y], below = rows[y + far];
        const std::array<Word, 8> around{above << far, above,        above >> far, here << far,
                                         here >> far,  below << far, below,        below >> far};
        for (Word left = edge; left != 0; left &= left - 1) {
          const int x = std::countr_zero(left);
          Word pattern = 0;
          for (int bit = 0; bit < 8; ++bit) pattern |= (around[bit] >> x & 1) << bit;
          ++counts[i][pattern];
        }
      }
    }
  }
  return counts;
}

}  // namespace hwfast
