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

// The median gap from stroke to stroke along the middle of the lines: about the width of a loop.
// Unlike the size of components, it is the same whether letters are joined, apart or broken.
float measure_loop_width(std::span<const LineInk> lines, float letter_height) {
  std::vector<int> gaps;
  for (const LineInk& line : lines) {
    for (int i = 1; i < std::ssize(line.dashes); ++i) {
      const Dash &before = line.dashes[i - 1], &after = line.dashes[i];
      const bool in_middle = std::abs(after.down) < 0.15F * letter_height;
      if (in_middle && before.row == after.row) gaps.push_back(after.begin - before.end);
    }
  }
  if (gaps.empty()) return letter_height / 3;
  const auto middle = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, middle);
  return std::clamp<float>(*middle, letter_height / 10, letter_height);
}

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

// The gap between all that lies to the left of a cut and all that lies to the right. It is a mean
// over the bands where they come closest, so that one outstretched stroke does not close it.
float gap_between(const Outline& left, const Outline& right, float band_height) {
  const float far = 3 * bands * band_height, tall = 3.F * band_height;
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
  const auto closest = std::span(nearest).first(bands / 2);
  std::ranges::nth_element(nearest, nearest.begin() + closest.size());
  std::ranges::sort(closest);
  float sum = 0;
  for (const float squared : closest) sum += std::sqrt(squared);
  return sum / closest.size();
}

// A line's letters, as opposed to its dots and commas, from the left, and the gap after each.
struct Chain {
  std::vector<Piece> pieces;
  std::vector<int> letters;
  std::vector<float> gaps;
};

Chain chain_letters(const LineInk& line, float slant, float loop, const LevelInk& page) {
  const float band_height = 0.2F * std::sqrt(loop * page.letter_height);
  Chain chain{measure_pieces(line, slant, band_height), {}, {}};
  auto& [pieces, letters, gaps] = chain;
  const float body = 0.3F * page.letter_height;
  for (int i = 0; i < std::ssize(pieces); ++i) {
    const Piece& piece = pieces[i];
    const bool in_body = piece.down.low < body && piece.down.high > -body;
    if (in_body && piece.dashes > 0.2F * page.letter_height) letters.push_back(i);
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

// Parts narrow gaps from wide ones by two-means on a log scale, held near two loop widths.
float word_gap(std::span<const Chain> chains, float loop) {
  const float usual = 2.F * loop;
  std::vector<float> gaps;
  for (const Chain& chain : chains) {
    for (const float gap : chain.gaps) {
      gaps.push_back(std::log(std::clamp(gap / usual, 0.15F, 4.F)));
    }
  }
  float cut = 0;
  for (int round = 0; round < 10; ++round) {
    // Two imagined gaps of each kind steady a page of a few words.
    std::array<float, 2> sums{-1, 1}, counts{2, 2};
    for (const float gap : gaps) sums[gap > cut ? 1 : 0] += gap, ++counts[gap > cut ? 1 : 0];
    cut = (sums[0] / counts[0] + sums[1] / counts[1]) / 2;
  }
  return 1.2F * usual * std::exp(0.7F * cut);
}

// Closes gaps from the narrowest up, and gives for each word's first letter its last. Scraps join
// across a wider gap than `word_gap`, and stretches that are words already only across a narrower.
std::vector<int> close_gaps(const Chain& chain, float word_gap, float word_length) {
  const auto& [pieces, letters, gaps] = chain;
  std::vector<int> order(gaps.size()), other_end(letters.size());
  std::iota(order.begin(), order.end(), 0);
  std::iota(other_end.begin(), other_end.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return gaps[i]; });
  for (const int i : order) {
    const int first = other_end[i], last = other_end[i + 1];
    const float length = pieces[letters[last]].along.high - pieces[letters[first]].along.low;
    if (gaps[i] > word_gap * std::pow(word_length / std::max(1.F, length), 0.2F)) continue;
    other_end[first] = last;
    other_end[last] = first;
  }
  return other_end;
}

LineWords cut_chain(const Chain& chain, float least_gap, float loop, const LevelInk& page) {
  const auto& [pieces, letters, gaps] = chain;
  const std::vector<int> last_letter = close_gaps(chain, least_gap, 10 * (loop + page.pen_width));
  LineWords words{std::vector<int>(pieces.size(), -1), 0};
  std::vector<Extent> spans;
  for (int first = 0; first < std::ssize(letters); first = last_letter[first] + 1) {
    const int last = last_letter[first];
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
    if (pieces[i].area < 0.2F * page.pen_width * page.pen_width) continue;
    float nearest = 1.F * least_gap;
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
  const float loop = measure_loop_width(lines, page.letter_height);
  std::vector<Chain> chains;
  for (const LineInk& line : lines) chains.push_back(chain_letters(line, slant, loop, page));
  const float least_gap = word_gap(chains, loop);
  std::vector<LineWords> words;
  for (const Chain& chain : chains) words.push_back(cut_chain(chain, least_gap, loop, page));
  return words;
}

}  // namespace hwfast
