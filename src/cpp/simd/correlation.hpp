// Correlates one binary patch with a bundle of others, four pixels at a time.
#pragma once

#include <cstdint>

namespace hwfast::simd {

struct Correlation {
  static constexpr int bundle_size = 128;

  // The same four pixels of each patch in a bundle, in the low bits of a byte each.
  struct alignas(64) Nibbles {
    std::uint8_t of[bundle_size];
  };
  // Each patch's count of ink, and 1 / sqrt(ink * paper), or 0 if the patch is constant.
  struct Totals {
    double ink[bundle_size], weight[bundle_size];
  };
  // A nibble that holds ink, as byte offsets: of its place in a bundle, and of its value in a table
  // with 16 bytes for each.
  struct Inked {
    std::uint32_t place, value;
  };
  struct Patch {
    const Inked* inked;
    int inked_count;
    double pixels, ink, weight;
  };

  // Writes the correlations with the whole bundle.
  void (*with_bundle)(const Patch& patch, const Nibbles* bundle, const Totals& totals, float* out);
  bool (*any_above)(const float* correlations, float floor);

  static const Correlation baseline, avx2;
};

}  // namespace hwfast::simd
