// Correlates one binary patch with a bundle of others, four pixels at a time.
#pragma once

#include <cstdint>

namespace hwfast::simd {

struct Correlation {
  static constexpr int bundle_size = 128;

  // The same four pixels of each patch in a bundle, in the low bits of a byte each. The order is
  // such that the first bytes of all 32-bit lanes hold the first quarter of the patches, and so on.
  static constexpr int byte_of(int patch) {
    return patch % (bundle_size / 4) * 4 + patch / (bundle_size / 4);
  }
  struct alignas(64) Nibbles {
    std::uint8_t of[bundle_size];
  };
  // Each patch's count of ink, and 1 / sqrt(ink * paper), or 0 if the patch is constant.
  struct Totals {
    double ink[bundle_size], weight[bundle_size];
    float rough_ink[bundle_size], rough_weight[bundle_size];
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

  // Writes the correlations with the whole bundle and returns true, unless it is quick to see that
  // none exceeds `floor`.
  bool (*with_bundle)(const Patch& patch, const Nibbles* bundle, const Totals& totals, float floor,
                      float* out);

  static const Correlation baseline, avx2;
};

}  // namespace hwfast::simd
