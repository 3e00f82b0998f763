// One pass of thinning over chosen words of a Bitmap, taken as one long row of words.
//
// A set of words has one bit for each of them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hwfast::simd {

enum class Peel {
  // The two passes of Zhang and Suen.
  south_east,
  north_west,
  // The same, but sparing pixels with just two neighbours, and one pixel of a 2x2 block.
  mended_south_east,
  mended_north_west,
  // Pixels with paper on that side that neither connect anything nor end a stroke.
  spare_north,
  spare_south,
  spare_east,
  spare_west,
};

struct Thinning {
  // Adds the words that hold ink to a set.
  void (*find_inked)(const std::uint64_t* words, std::ptrdiff_t count, std::uint64_t* set);
  // Removes at once all pixels that the rule picks in the words `due`, and empties that set. Adds
  // to `changed` each word that lost a pixel or lies beside a lost one. Says whether any did.
  // `removals` is working room: twice as many words as the image has, and 16 more.
  bool (*peel)(Peel rule, std::uint64_t* words, std::ptrdiff_t stride, std::uint64_t* due,
               std::ptrdiff_t set_size, std::uint64_t* removals, std::uint64_t* changed);
  // Adds the changed words, and those above and below, to each of `sets` sets that lie end to end.
  // `changed` needs a clear margin of stride / 64 + 2 words on both sides.
  void (*make_due)(const std::uint64_t* changed, std::ptrdiff_t stride, std::ptrdiff_t count,
                   std::uint64_t* due, int sets);

  static const Thinning baseline, avx2;
};

}  // namespace hwfast::simd
