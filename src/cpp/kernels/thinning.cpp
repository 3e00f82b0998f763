#include "kernels/thinning.hpp"

#include <algorithm>
#include <initializer_list>
#include <memory>

#include "simd/level.hpp"
#include "simd/thinning.hpp"

namespace hwfast {
namespace {

using simd::Peel;

// Applies the rules in turn until none removes anything. A rule looks again only at the words
// in and around which something has changed since its last turn.
void peel(Bitmap& ink, std::initializer_list<Peel> rules) {
  const auto& routines = simd::use<simd::Thinning>();
  const std::ptrdiff_t words = ink.height() * ink.stride();
  // Sets of words, one bit each.
  const std::ptrdiff_t set_size = (words + word_bits - 1) / word_bits;
  const std::ptrdiff_t margin = ink.stride() / word_bits + 2;
  std::vector<Word> due(rules.size() * set_size), changes(set_size + 2 * margin);
  Word* const changed = changes.data() + margin;
  routines.find_inked(ink.row(0), words, due.data());
  for (std::size_t rule = 1; rule < rules.size(); ++rule) {
    std::copy_n(due.begin(), set_size, due.begin() + rule * set_size);
  }
  const auto removals = std::make_unique_for_overwrite<Word[]>(2 * words + 16);

  for (std::size_t turn = 0, idle_turns = 0; idle_turns < rules.size(); ++turn) {
    const std::size_t rule = turn % rules.size();
    if (routines.peel(rules.begin()[rule], ink.row(0), ink.stride(), due.data() + rule * set_size,
                      set_size, removals.get(), changed)) {
      routines.make_due(changed, ink.stride(), words, due.data(), static_cast<int>(rules.size()));
      std::ranges::fill(changes, 0);
      idle_turns = 0;
    } else {
      ++idle_turns;
    }
  }
}

}  // namespace

Bitmap zhang_suen(Bitmap ink) {
  peel(ink, {Peel::south_east, Peel::north_west});
  return ink;
}

Bitmap thin(Bitmap ink) {
  peel(ink, {Peel::mended_south_east, Peel::mended_north_west});
  peel(ink, {Peel::spare_north, Peel::spare_south, Peel::spare_east, Peel::spare_west});
  return ink;
}

}  // namespace hwfast
