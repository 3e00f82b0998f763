#include "kernels/correlation.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "kernels/arguments.hpp"
#include "simd/correlation.hpp"
#include "simd/level.hpp"

namespace hwfast {
namespace {

using simd::Correlation;
constexpr int bundle_size = Correlation::bundle_size, nibbles_per_word = word_bits / 4;

int nibble_count(const Bitmap& patches) { return patches.words_per_row() * nibbles_per_word; }

template <class Visit>
void each_nibble(const Bitmap& patches, int patch, Visit visit) {
  const Word* words = patches.row(patch);
  for (int i = 0, count = patches.words_per_row(); i < count; ++i) {
    const Word word = words[i];
    for (int j = 0; j < nibbles_per_word; ++j)
      visit(i * nibbles_per_word + j, (word >> 4 * j) & 15);
  }
}

double ink_of(const Bitmap& patches, int patch) {
  int ink = 0;
  for (int i = 0; i < patches.words_per_row(); ++i) ink += std::popcount(patches.row(patch)[i]);
  return ink;
}

double weight_of(double ink, double pixels) {
  return ink == 0 || ink == pixels ? 0 : 1 / std::sqrt(ink * (pixels - ink));
}

// Patches laid out so that one vector holds the same nibble of many.
struct Bundle {
  std::vector<Correlation::Nibbles> nibbles;
  Correlation::Totals totals{};

  Bundle(const Bitmap& patches, int first, int count) : nibbles(nibble_count(patches)) {
    for (int i = 0; i < count; ++i) {
      each_nibble(patches, first + i,
                  [to = nibbles.data(), byte = Correlation::byte_of(i)](int place, Word value) {
                    to[place].of[byte] = value;
                  });
      totals.rough_ink[i] = totals.ink[i] = ink_of(patches, first + i);
      totals.rough_weight[i] = totals.weight[i] = weight_of(totals.ink[i], patches.width());
    }
  }
};

// Lists the patch's inked nibbles in `room`, so that its paper costs nothing.
Correlation::Patch list_ink(const Bitmap& patches, int patch, Correlation::Inked* room) {
  int count = 0;
  each_nibble(patches, patch, [&](std::uint32_t place, std::uint32_t value) {
    room[count] = {place * bundle_size, value * 16};
    count += value != 0 ? 1 : 0;
  });
  const double pixels = patches.width(), ink = ink_of(patches, patch);
  return {room, count, pixels, ink, weight_of(ink, pixels)};
}

// Calls take(patch of a, first patch of b, how many, their correlations), from b's first to last.
// It may leave out those that are no more than floor_of(patch of a).
template <class FloorOf, class Take>
void correlate(const Bitmap& a, const Bitmap& b, FloorOf floor_of, Take take) {
  std::vector<Bundle> bundles;
  for (int first = 0; first < b.height(); first += bundle_size) {
    bundles.emplace_back(b, first, std::min(bundle_size, b.height() - first));
  }
  // A batch of a's patches passes over each bundle while that is in the cache.
  const int batch_size = std::min(128, a.height());
  const std::ptrdiff_t nibbles = nibble_count(a);
  std::vector<Correlation::Inked> room(batch_size * nibbles);
  std::vector<Correlation::Patch> batch(batch_size);
  std::array<float, bundle_size> correlations{};
  const auto with_bundle = simd::use<Correlation>().with_bundle;
  for (int top = 0; top < a.height(); top += batch_size) {
    const int count = std::min(batch_size, a.height() - top);
    for (int i = 0; i < count; ++i) batch[i] = list_ink(a, top + i, room.data() + i * nibbles);
    for (int first = 0; first < b.height(); first += bundle_size) {
      const Bundle& bundle = bundles[first / bundle_size];
      for (int i = 0; i < count; ++i) {
        const float floor = floor_of(top + i);
        if (!with_bundle(batch[i], bundle.nibbles.data(), bundle.totals, floor,
                         correlations.data())) {
          continue;
        }
        take(top + i, first, std::min(bundle_size, b.height() - first), correlations.data());
      }
    }
  }
}

}  // namespace

void check_pairs(const Bitmap& a, const Bitmap& b) {
  if (a.width() == b.width()) return;
  refuse("a and b", "have patches of the same size",
         text_of(a.width()) + " and " + text_of(b.width()) + " pixels");
}

void check_choices(const Bitmap& a, const Bitmap& b) {
  check_pairs(a, b);
  if (b.height() == 0) throw std::invalid_argument("b has no patches to choose from");
}

void binary_correlation(const Bitmap& a, const Bitmap& b, ImageView<float> out) {
  check_pairs(a, b);
  const auto no_floor = [](int) { return -INFINITY; };
  correlate(a, b, no_floor, [&](int patch, int first, int count, const float* correlations) {
    std::copy_n(correlations, count, out.row(patch) + first);
  });
}

void best_correlation(const Bitmap& a, const Bitmap& b, std::span<float> scores,
                      std::span<std::int64_t> indices) {
  check_choices(a, b);
  std::ranges::fill(scores, -INFINITY);
  const auto so_far = [&](int patch) { return scores[patch]; };
  correlate(a, b, so_far, [&](int patch, int first, int count, const float* correlations) {
    const float* best = std::max_element(correlations, correlations + count);
    if (*best <= scores[patch]) return;
    scores[patch] = *best;
    indices[patch] = first + (best - correlations);
  });
}

}  // namespace hwfast
