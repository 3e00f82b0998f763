#include "handwriting/layout/word_gaps.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>
#include "handwriting/statistics.hpp"

namespace hwfast {
namespace {

// In loop widths: the gap that parts words on most pages.
constexpr float usual_word_gap = 2;
// In loops with their strokes: the length of an ordinary word.
constexpr float usual_word_length = 10;
// In letter heights: how near a letter comes to the middle of its line, and the least length of
// stroke in a letter and in a word. Less is a dot, a comma or a speck.
constexpr float body_reach = 0.3F, least_letter = 0.2F, least_word = 1;

// In letter heights: no lone stroke is taller, and no dot or comma lies further from the middle.
constexpr float tallest_stroke = 2.5F, furthest_dot = 1.5F;

// The writing of the page as a whole.
struct Hand {
  float letter_height, pen_width, loop_width, slant;

  float band_height() const { return 0.2F * std::sqrt(loop_width * letter_height); }
};

// The median gap from stroke to stroke along the middle of the lines. Unlike the size of
// components, it is the same whether letters are joined, apart or broken.
float measure_loop_width(std::span<const LineInk> lines, float letter_height) {
  std::vector<int> gaps;
  for (const LineInk& line : lines) {
    for (int i = 1; i < std::ssize(line.runs); ++i) {
      const PlacedRun &before = line.runs[i - 1], &after = line.runs[i];
      const bool in_middle = std::abs(after.down) < body_reach / 2 * letter_height;
      if (in_middle && before.row == after.row) gaps.push_back(after.begin - before.end);
    }
  }
  if (gaps.empty()) return letter_height / 3;
  return std::clamp<float>(median(gaps), letter_height / 10, letter_height);
}

// The lean of the strokes, in columns to the right for each row up: the shear that stacks a sample
// of the ink into the fewest columns.
float measure_slant(std::span<const LineInk> lines, const DeskewedInk& page) {
  constexpr std::array<float, 8> slants{0, 0.25F, -0.25F, 0.5F, -0.5F, 0.75F, 1, 1.25F};
  constexpr int one_in = 5;
  const float reach = page.letter_height, per_bin = 1 / page.pen_width;
  std::array<std::int64_t, slants.size()> stacked{};
  // A very long line wraps round, which only adds a little noise.
  constexpr int bins = 1024;
  std::vector<std::array<int, slants.size()>> columns;
  for (const LineInk& line : lines) {
    columns.assign(bins, {});
    for (int i = 0; i < std::ssize(line.runs); i += one_in) {
      const PlacedRun& run = line.runs[i];
      if (std::abs(run.down) > reach) continue;
      const float along = (run.along + 2 * reach) * per_bin, down = run.down * per_bin;
      for (int k = 0; k < std::ssize(slants); ++k) {
        stacked[k] += columns[static_cast<unsigned>(along + slants[k] * down) % bins][k]++;
      }
    }
  }
  return slants[std::ranges::max_element(stacked) - stacked.begin()];
}

// How far ink reaches to the left and right in each band of a line, half of them above its middle.
constexpr int bands = 16;
using Reach = std::array<Extent, bands>;

void cover(Reach& reach, const Reach& other) {
  for (int band = 0; band < bands; ++band) reach[band].cover(other[band]);
}

// A component, sheared upright.
struct UprightComponent {
  Reach reach;
  Extent along, down;
  int runs = 0, area = 0;
  float centre = 0;
};

std::vector<UprightComponent> shear_upright(const LineInk& line, const Hand& hand) {
  const float per_band = 1 / hand.band_height();
  std::vector<UprightComponent> components(line.components);
  for (const PlacedRun& run : line.runs) {
    UprightComponent& component = components[run.component];
    const float along = run.along + hand.slant * run.down, half = run.length() / 2.F;
    const float band = run.down * per_band + bands / 2.F;
    if (band >= 0 && band < bands)
      component.reach[static_cast<int>(band)].cover(along - half, along + half);
    component.along.cover(along - half, along + half);
    component.down.cover(run.down, run.down + 1);
    component.centre += along;
    component.area += run.length();
    ++component.runs;
  }
  for (UprightComponent& component : components) component.centre /= component.runs;
  return components;
}

// The gap between all that lies to the left of a cut and all that lies to the right. It is a mean
// over the bands where they come closest, so that one outstretched stroke does not close it.
float gap_between(const Reach& left, const Reach& right, float band_height) {
  // Distance counts threefold across bands: strokes that only pass each other are not near.
  const float per_band = 3 * band_height, far = bands * per_band;
  // From each band of either side, the squared distance to the nearest ink of the other.
  std::array<float, 2 * bands> nearest{};
  nearest.fill(far * far);
  for (int a = 0; a < bands; ++a) {
    if (left[a].empty()) continue;
    for (int b = 0; b < bands; ++b) {
      const float along = std::clamp(right[b].low - left[a].high, 0.F, far);
      const float down = (a - b) * per_band, squared = along * along + down * down;
      nearest[a] = std::min(nearest[a], squared);
      nearest[bands + b] = std::min(nearest[bands + b], squared);
    }
  }
  std::array<float, bands / 2> closest{};
  std::ranges::partial_sort_copy(nearest, closest);
  float sum = 0;
  for (const float squared : closest) sum += std::sqrt(squared);
  return sum / closest.size();
}

// A line's components; those of them that are letters, from the left; and the gap after each
// letter.
struct Chain {
  std::vector<UprightComponent> components;
  std::vector<int> letters;
  std::vector<float> gaps;
};

Chain chain_letters(const LineInk& line, const Hand& hand) {
  std::vector<UprightComponent> components = shear_upright(line, hand);
  std::vector<int> letters;
  const float body = body_reach * hand.letter_height;
  for (int i = 0; i < std::ssize(components); ++i) {
    const bool in_body = components[i].down.low < body && components[i].down.high > -body;
    if (in_body && components[i].runs > least_letter * hand.letter_height) letters.push_back(i);
  }
  std::ranges::sort(letters, {}, [&](int i) { return std::pair(components[i].centre, i); });

  const int count = static_cast<int>(letters.size());
  std::vector<Reach> rest(count + 1);
  for (int i = count - 1; i >= 0; --i) cover(rest[i] = rest[i + 1], components[letters[i]].reach);
  Reach passed;
  std::vector<float> gaps;
  for (int i = 0; i + 1 < count; ++i) {
    cover(passed, components[letters[i]].reach);
    gaps.push_back(gap_between(passed, rest[i + 1], hand.band_height()));
  }
  return {std::move(components), std::move(letters), std::move(gaps)};
}

// Parts the page's narrow gaps from its wide ones by two-means on a log scale.
float learn_word_gap(std::span<const Chain> chains, float loop_width) {
  const float usual = usual_word_gap * loop_width;
  std::vector<float> logs;
  for (const Chain& chain : chains) {
    for (const float gap : chain.gaps)
      logs.push_back(std::log(std::clamp(gap / usual, 0.15F, 4.F)));
  }
  float cut = 0;
  for (int round = 0; round < 10; ++round) {
    // Two imagined gaps of each kind steady a page of a few words.
    std::array<float, 2> sums{-1, 1}, counts{2, 2};
    for (const float gap : logs) sums[gap > cut ? 1 : 0] += gap, ++counts[gap > cut ? 1 : 0];
    cut = (sums[0] / counts[0] + sums[1] / counts[1]) / 2;
  }
  // Narrow gaps scatter more than wide ones, so the best cut lies above the middle.
  constexpr float margin = 1.2F, trust_in_page = 0.7F;
  return margin * usual * std::exp(trust_in_page * cut);
}

// Closes gaps from the narrowest up, and gives for each word's first letter its last. Scraps join
// across a little more than `word_gap`, and stretches as long as words only across less.
std::vector<int> close_gaps(const Chain& chain, float word_gap, const Hand& hand) {
  const auto& [components, letters, gaps] = chain;
  const float word_length = usual_word_length * (hand.loop_width + hand.pen_width);
  std::vector<int> order(gaps.size()), other_end(letters.size());
  std::iota(order.begin(), order.end(), 0);
  std::iota(other_end.begin(), other_end.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return std::pair(chain.gaps[i], i); });
  for (const int i : order) {
    const int first = other_end[i], last = other_end[i + 1];
    const float length =
        components[letters[last]].along.high - components[letters[first]].along.low;
    if (gaps[i] > word_gap * std::pow(word_length / std::max(1.F, length), 0.2F)) continue;
    other_end[first] = last;
    other_end[last] = first;
  }
  return other_end;
}

// The word whose span is nearest to a place and within `reach` of it, or -1.
int word_near(std::span<const Extent> spans, float along, float reach) {
  const auto after = std::ranges::lower_bound(spans, along, {}, &Extent::middle);
  const int next = static_cast<int>(after - spans.begin());
  int nearest = -1;
  for (int word = std::max(next - 1, 0); word <= next && word < std::ssize(spans); ++word) {
    const float distance = std::abs(along - spans[word].middle()) - spans[word].size() / 2;
    if (distance < reach) reach = distance, nearest = word;
  }
  return nearest;
}

// Whether a group of components is more than punctuation or a scrap of a margin.
bool is_word(Extent along, Extent down, int runs, bool is_remote, const Hand& hand) {
  // An upright rule has been sheared against the slant.
  const bool is_thin = 4 * (along.size() - std::abs(hand.slant) * down.size()) < down.size();
  if (is_thin && (is_remote || down.size() > tallest_stroke * hand.letter_height)) return false;
  // A small "a" is hardly longer than a comma, but has strokes side by side.
  const bool side_by_side = runs > 1.4F * down.size();
  return runs >= (side_by_side ? least_word / 2 : least_word) * hand.letter_height;
}

LineWords cut_chain(const Chain& chain, float word_gap, const Hand& hand) {
  const auto& [components, letters, gaps] = chain;
  const std::vector<int> last_letter = close_gaps(chain, word_gap, hand);
  std::vector<int> word_of(components.size(), -1);
  std::vector<Extent> spans;
  for (int first = 0; first < std::ssize(letters); first = last_letter[first] + 1) {
    const auto members = std::span(letters).subspan(first, last_letter[first] + 1 - first);
    Extent span, down;
    int runs = 0;
    for (const int i : members) {
      span.cover(components[i].along);
      down.cover(components[i].down);
      runs += components[i].runs;
    }
    const auto is_wide = [&](int gap) {
      return gap < 0 || gap >= std::ssize(chain.gaps) || chain.gaps[gap] > 4 * word_gap;
    };
    const bool is_remote =
        members.size() < letters.size() && is_wide(first - 1) && is_wide(last_letter[first]);
    if (!is_word(span, down, runs, is_remote, hand)) continue;
    for (const int i : members) word_of[i] = static_cast<int>(spans.size());
    spans.push_back(span);
  }
  for (int i = 0; i < std::ssize(components); ++i) {
    const bool is_speck = 2 * components[i].area < hand.pen_width * hand.pen_width;
    const bool is_far = std::abs(components[i].down.middle()) > furthest_dot * hand.letter_height;
    if (word_of[i] < 0 && !is_speck && !is_far)
      word_of[i] = word_near(spans, components[i].along.middle(), word_gap);
  }
  return {std::move(word_of), static_cast<int>(spans.size())};
}

}  // namespace

std::vector<LineWords> group_words(std::span<const LineInk> lines, const DeskewedInk& page) {
  const Hand hand{page.letter_height, page.pen_width, measure_loop_width(lines, page.letter_height),
                  measure_slant(lines, page)};
  std::vector<Chain> chains(lines.size());
  std::ranges::transform(lines, chains.begin(),
                         [&](const LineInk& line) { return chain_letters(line, hand); });
  const float word_gap = learn_word_gap(chains, hand.loop_width);
  std::vector<LineWords> words(lines.size());
  std::ranges::transform(chains, words.begin(),
                         [&](const Chain& chain) { return cut_chain(chain, word_gap, hand); });
  return words;
}

}  // namespace hwfast
