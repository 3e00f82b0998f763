#include "simd/thinning.hpp"

#include "simd/bits.hpp"

namespace hwfast::simd {
namespace {

// Pixels whose neighbours form one unbroken arc of at least `shortest` (2 or 3) and at most 6.
template <int shortest>
inline U64s on_one_arc(const Neighbours& p) {
  const Tally arcs(~p.n & p.ne, ~p.ne & p.e, ~p.e & p.se, ~p.se & p.s, ~p.s & p.sw, ~p.sw & p.w,
                   ~p.w & p.nw, ~p.nw & p.n);
  // Sides and corners alternate along an arc, so its length shows without any adding.
  const U64s upright = p.n | p.s, level = p.e | p.w, rising = p.ne | p.sw, falling = p.nw | p.se;
  const U64s long_enough = shortest == 2 ? (upright | level) & (rising | falling)
                                         : (upright & level) | (rising & falling);
  const U64s too_long = (p.n & p.e & p.s & p.w) | (p.ne & p.se & p.sw & p.nw);
  return arcs.exactly_one() & long_enough & ~too_long;
}

inline U64s spare(const Neighbours& p) {
  const auto [east, north, west, south] = eight_connected_terms(p);
  return Tally(east, north, west, south).exactly_one() &
         Tally(p.e, p.ne, p.n, p.nw, p.w, p.sw, p.s, p.se).two_or_more;
}

template <Peel rule>
inline U64s picked(const Neighbours& p) {
  const U64s faces_south_east = ~(p.e & p.s & (p.n | p.w));
  const U64s faces_north_west = ~(p.n & p.w & (p.e | p.s));
  switch (rule) {
    case Peel::south_east:
      return on_one_arc<2>(p) & faces_south_east;
    case Peel::north_west:
      return on_one_arc<2>(p) & faces_north_west;
    // The corner that faces away from the pass is left for the next one.
    case Peel::mended_south_east:
      return on_one_arc<3>(p) & faces_south_east & (p.sw | p.w | p.nw | p.n | p.ne);
    case Peel::mended_north_west:
      return on_one_arc<3>(p) & faces_north_west & (p.ne | p.e | p.se | p.s | p.sw);
    case Peel::spare_north:
      return spare(p) & ~p.n;
    case Peel::spare_south:
      return spare(p) & ~p.s;
    case Peel::spare_east:
      return spare(p) & ~p.e;
    case Peel::spare_west:
      return spare(p) & ~p.w;
  }
}

// A removal is the index of a word, then the pixels to clear in the vector that starts there.
constexpr int removal_size = 1 + lanes<U64s>;

template <Peel rule>
Word* find_removals(const Word* words, std::ptrdiff_t stride, Word* due, std::ptrdiff_t set_size,
                    Word* removal) {
  for (std::ptrdiff_t part = 0; part < set_size; ++part) {
    for (Word waiting = due[part]; waiting != 0;) {
      const int first = __builtin_ctzll(waiting);
      waiting &= ~Word{0} << lanes<U64s> << first;
      const std::ptrdiff_t index = 64 * part + first;
      const Neighbours pixels(words + index, stride);
      const U64s removed = pixels.centre & picked<rule>(pixels);
      removal[0] = index;
      store(removal + 1, removed);
      removal += nonzero_lanes(removed) != 0 ? removal_size : 0;
    }
    due[part] = 0;
  }
  return removal;
}

bool peel(Peel rule, Word* words, std::ptrdiff_t stride, Word* due, std::ptrdiff_t set_size,
          Word* removals, Word* changed) {
  constexpr decltype(&find_removals<Peel{}>) finders[] = {
      find_removals<Peel{0}>, find_removals<Peel{1}>, find_removals<Peel{2}>,
      find_removals<Peel{3}>, find_removals<Peel{4}>, find_removals<Peel{5}>,
      find_removals<Peel{6}>, find_removals<Peel{7}>};
  const Word* end = finders[static_cast<int>(rule)](words, stride, due, set_size, removals);
  for (const Word* removal = removals; removal < end; removal += removal_size) {
    const auto index = static_cast<std::ptrdiff_t>(removal[0]);
    const U64s removed = load<U64s>(removal + 1);
    store(words + index, load<U64s>(words + index) & ~removed);
    // Counted from the word before: a lost pixel at either end of a word touches the next.
    const Word touched =
        top_bits(removed << 63) | nonzero_lanes(removed) << 1 | top_bits(removed) << 2;
    const std::ptrdiff_t first = index - 1;
    changed[first >> 6] |= touched << (first & 63);
    changed[(first >> 6) + 1] |= touched >> 1 >> (~first & 63);
  }
  return end != removals;
}

void find_inked(const Word* words, std::ptrdiff_t count, Word* set) {
  for (std::ptrdiff_t first = 0; first < count; first += 64) {
    Word inked = 0;
    for (int i = 0; i < 64 && first + i < count; i += lanes<U64s>) {
      inked |= Word{nonzero_lanes(load<U64s>(words + first + i))} << i;
    }
    set[first / 64] |= inked;
  }
}

void make_due(const Word* changed, std::ptrdiff_t stride, std::ptrdiff_t count, Word* due,
              int sets) {
  const std::ptrdiff_t set_size = (count + 63) / 64;
  const Word *above = changed + (-stride >> 6), *below = changed + (stride >> 6);
  for (Word* set = due; set < due + sets * set_size; set += set_size) {
    for (std::ptrdiff_t i = 0; i < set_size; ++i) {
      set[i] |= changed[i] | shifted<Word>(above + i, -stride & 63) |
                shifted<Word>(below + i, stride & 63);
    }
    set[set_size - 1] &= last_word_mask(count % 64);
  }
}

}  // namespace

const Thinning Thinning::HWFAST_LEVEL{simd::find_inked, simd::peel, simd::make_due};

}  // namespace hwfast::simd
