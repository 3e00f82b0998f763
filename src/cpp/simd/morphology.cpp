#include "simd/morphology.hpp"

#include "simd/bits.hpp"

namespace hwfast::simd {
namespace {

template <Needs needs>
U64s join(U64s a, U64s b) {
  return needs == Needs::all ? a & b : a | b;
}

// Joins each bit with those at two offsets further on, which triples the stretch that it stands
// for, until that is `length` long. `read(offset)` gives a reader for the bits so far ahead.
template <Needs needs, class Read>
void stretch(Word* words, std::ptrdiff_t count, std::ptrdiff_t words_lost_per_step, int length,
             Read read) {
  for (int covered = 1; covered < length;) {
    const int missing = length - covered, far = missing < 2 * covered ? missing : 2 * covered;
    const auto near_bits = read(far < covered ? far : covered), far_bits = read(far);
    count -= far * words_lost_per_step;
    for (Word* at = words; at < words + count; at += lanes<U64s>) {
      store(at, join<needs>(load<U64s>(at), join<needs>(near_bits(at), far_bits(at))));
    }
    covered += far;
  }
}

template <Needs needs>
void slide_for(Word* words, int rows, std::ptrdiff_t stride, int margin, int height, int width) {
  stretch<needs>(words, rows * stride + margin, stride, height, [stride](int down) {
    return [ahead = down * stride](const Word* at) { return load<U64s>(at + ahead); };
  });
  stretch<needs>(words, (rows - height + 1) * stride + margin, 0, width, [](int right) {
    return [right](const Word* at) { return shifted<U64s>(at + right / 64, right % 64); };
  });
}

void slide(Needs needs, Word* words, int rows, std::ptrdiff_t stride, int margin, int height,
           int width) {
  const auto run = needs == Needs::all ? slide_for<Needs::all> : slide_for<Needs::any>;
  run(words, rows, stride, margin, height, width);
}

}  // namespace

const Morphology Morphology::HWFAST_LEVEL{simd::slide};

}  // namespace hwfast::simd
