#include "handwriting/cleaning/smoothing.hpp"

#include <utility>

#include "kernels/morphology.hpp"

namespace hwfast {
namespace {

// Gives back to `smoothed` the strokes of `ink` that were too fine to survive the smoothing.
Bitmap with_fine_strokes(Bitmap smoothed, const Bitmap& ink) {
  // Roughness clings to a stroke. Lost ink that lies further off, or bridges two strokes, is
  // writing.
  Bitmap far = ink;
  far -= dilate(smoothed, 3, 3);
  Bitmap fine = dilate(far, 3, 3);
  fine |= closing(smoothed, 3, 3);
  fine &= ink;
  smoothed |= fine;
  return smoothed;
}

Bitmap majority(const Bitmap& ink) {
  struct Sum {
    Word ones, twos;
  };
  const auto add = [](Word a, Word b, Word c) { return Sum{a ^ b ^ c, (a & b) | (c & (a ^ b))}; };
  const auto across = [&](const Word* bits) {
    return add(bits[0] << 1 | bits[-1] >> 63, bits[0], bits[0] >> 1 | bits[1] << 63);
  };
  Bitmap smooth(ink.height(), ink.width());
  for (int y = 0; y < ink.height(); ++y) {
    for (int i = 0; i < ink.words_per_row(); ++i) {
      const Sum a = across(ink.row(y - 1) + i), b = across(ink.row(y) + i),
                c = across(ink.row(y + 1) + i);
      const auto [one, two] = add(a.ones, b.ones, c.ones);
      const auto [other_two, four] = add(a.twos, b.twos, c.twos);
      smooth.row(y)[i] = (four & (one | two | other_two)) | (one & two & other_two);
    }
  }
  return smooth;
}

}  // namespace

Bitmap smooth_by_opening(const Bitmap& ink, bool keep_fine_strokes) {
  Bitmap opened = opening(ink, 3, 3);
  if (keep_fine_strokes) return with_fine_strokes(std::move(opened), ink);
  if (count_ink(opened) == 0) return ink;
  return opened;
}

Bitmap smooth_by_majority(const Bitmap& ink) { return with_fine_strokes(majority(ink), ink); }

}  // namespace hwfast
