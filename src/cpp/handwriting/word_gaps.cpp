#include "handwriting/word_gaps.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace hwfast {
namespace {

// A line is sliced into bands, half of them above its middle.
constexpr int bands = 16;

// How far ink reaches to the left and right in each band.
using Outline = std::array<Extent, bands>;

struct Piece {
  Outline outline;
  Extent along, down;
  int dashes = 0;
  float area = 0;
  float centre = 0;
};

// The lean of the strokes, in columns to the right for each row up: the shear that stacks the ink
// into the fewest columns.
float measure_slant(std::span<const LineInk> lines, const LevelInk& page) {
  constexpr int stride = 3;
  const float reach = page.letter_height, per_bin = 1 / page.pen_width;
  float best = 0;
  std::int64_t best_stacking = 0;
  std::vector<int> columns(static_cast<int>((page.width + 4 * reach) * per_bin) + 1);
  for (const float slant : {0.F, 0.25F, -0.25F, 0.5F, -0.5F, 0.75F, 1.F, 1.25F}) {
    std::int64_t stacking = 0;
    for (const LineInk& line : lines) {
      std::ranges::fill(columns, 0);
      for (int i = 0; i < std::ssize(line.dashes); i += stride) {
        const Dash& dash = line.dashes[i];
        if (std::abs(dash.down) > reach) continue;
        stacking +=
            columns[static_cast<int>((dash.along + slant * dash.down + 2 * reach) * per_bin)]++;
      }
    }
    if (stacking > best_stacking) best = slant, best_stacking = stacking;
  }
  return best;
}

std::vector<Piece> measure_pieces(const LineInk& line, float slant, float band_height) {
  std::vector<Piece> pieces(line.components);
  for (const Dash& dash : line.dashes) {
    Piece& piece = pieces[dash.component];
    const float along = dash.along + slant * dash.down, half = dash.length() / 2.F;
    const float band = dash.down / band_height + bands / 2.F;
    if (band >= 0 && band < bands)
      piece.outline[static_cast<int>(band)].cover(along - half, along + half);
    piece.along.cover(along - half, along + half);
    piece.down.cover(dash.down, dash.down + 1);
    piece.centre += along;
    piece.area += dash.length();
    ++piece.dashes;
  }
  for (Piece& piece : pieces) piece.centre /= piece.dashes;
  return pieces;
}

void cover(Outline& outline, const Outline& other) {
  for (int band = 0; band < bands; ++band) outline[band].cover(other[band]);
}

// The gap between all that lies to the left of a cut and all that lies to the right.
float gap_between(const Outline& left, const Outline& right, float band_height) {
  const float far = 3 * bands * band_height, tall = 1.F * band_height;
  // From each band of either side, the nearest ink of the other.
  std::array<float, 2 * bands> nearest;
  nearest.fill(far * far);
  for (int a = 0; a < bands; ++a) {
    if (left[a].empty()) continue;
    for (int b = 0; b < bands; ++b) {
      const float across = std::clamp(right[b].low - left[a].high, 0.F, far), down = (a - b) * tall;
      const float squared = across * across + down * down;
      nearest[a] = std::min(nearest[a], squared);
      nearest[bands + b] = std::min(nearest[bands + b], squared);
    }
  }
  std::ranges::sort(nearest);
  const int count = 8;
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += std::sqrt(nearest[i]);
  const float w = 0.3F;
  return w * std::sqrt(nearest[0]) + (1 - w) * sum / count;
}

// A line's letters, as opposed to its dots and commas, from the left, and the gap after each.
struct Chain {
  std::vector<Piece> pieces;
  std::vector<int> letters;
  std::vector<float> gaps;
};

Chain chain_letters(const LineInk& line, float slant, const LevelInk& page) {
  const float band_height = 0.1F * page.letter_height;
  Chain chain{measure_pieces(line, slant, band_height), {}, {}};
  auto& [pieces, letters, gaps] = chain;
  const float body = 0.15F * page.letter_height;
  for (int i = 0; i < std::ssize(pieces); ++i) {
    const Piece& piece = pieces[i];
    const bool in_body = piece.down.low < body && piece.down.high > -body;
    if (in_body && piece.dashes > 0.3F * page.letter_height) letters.push_back(i);
  }
  std::ranges::stable_sort(letters, {}, [&](int i) { return pieces[i].centre; });

  const int count = static_cast<int>(letters.size());
  std::vector<Outline> rest(count + 1);
  for (int i = count - 1; i >= 0; --i) cover(rest[i] = rest[i + 1], pieces[letters[i]].outline);
  Outline passed;
  for (int i = 0; i + 1 < count; ++i) {
    cover(passed, pieces[letters[i]].outline);
    gaps.push_back(gap_between(passed, rest[i + 1], band_height));
  }
  return chain;
}

// Parts narrow gaps from wide ones by two-means, held near what is usual for letters of this size.
float word_gap(std::span<const Chain> chains, float letter_height) {
  const float usual = 0.5F * letter_height;
  const float power = 0.25F;
  std::vector<float> gaps;
  for (const Chain& chain : chains) {
    for (const float gap : chain.gaps)
      gaps.push_back(std::pow(std::min(gap, 3 * letter_height), power));
  }
  float cut = std::pow(usual, power);
  for (int round = 0; round < 10; ++round) {
    constexpr float prior = 2;
    std::array<float, 2> sums{prior * std::pow(0.4F * usual, power),
                              prior * std::pow(1.8F * usual, power)},
        counts{prior, prior};
    for (const float gap : gaps) sums[gap > cut ? 1 : 0] += gap, ++counts[gap > cut ? 1 : 0];
    const float mix = 0.5F;
    cut = (1 - mix) * sums[0] / counts[0] + mix * sums[1] / counts[1];
  }
  const float trust = 0.8F;
  return std::pow(cut, trust / power) * std::pow(usual, 1 - trust);
}

LineWords cut_chain(const Chain& chain, float least_gap, const LevelInk& page) {
  const auto& [pieces, letters, gaps] = chain;
  LineWords words{std::vector<int>(pieces.size(), -1), 0};
  std::vector<Extent> spans;
  for (int first = 0, last = 0; first < std::ssize(letters); first = ++last) {
    while (last < std::ssize(gaps) && gaps[last] <= least_gap) ++last;
    Extent span;
    int dashes = 0;
    for (int i = first; i <= last; ++i)
      span.cover(pieces[letters[i]].along), dashes += pieces[letters[i]].dashes;
    if (dashes < 1.2F * page.letter_height) continue;
    for (int i = first; i <= last; ++i) words.word_of_component[letters[i]] = words.count;
    spans.push_back(span);
    ++words.count;
  }
  for (int i = 0; i < std::ssize(pieces); ++i) {
    if (words.word_of_component[i] >= 0) continue;
    if (pieces[i].area < 0.5F * page.pen_width * page.pen_width) continue;
    float nearest = 0.5F * least_gap;
    for (int word = 0; word < words.count; ++word) {
      const float distance =
          std::abs(pieces[i].along.middle() - spans[word].middle()) - spans[word].size() / 2;
      if (distance < nearest) nearest = distance, words.word_of_component[i] = word;
    }
  }
  return words;
}

}  // namespace

std::vector<LineWords> group_words(std::span<const LineInk> lines, const LevelInk& page) {
  if (lines.empty()) return {};
  const float slant = measure_slant(lines, page);
  std::vector<Chain> chains;
  for (const LineInk& line : lines) chains.push_back(chain_letters(line, slant, page));
  const float least_gap = word_gap(chains, page.letter_height);
  std::vector<LineWords> words;
  for (const Chain& chain : chains) words.push_back(cut_chain(chain, least_gap, page));
  return words;
}

}  // namespace hwfast
