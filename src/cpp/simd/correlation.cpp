#include "simd/correlation.hpp"

#include "simd/vector.hpp"

namespace hwfast::simd {
namespace {

constexpr int bundle_size = Correlation::bundle_size;

#ifdef __AVX2__
// For two nibbles, the number of bits that both have.
constexpr struct SharedBits {
  constexpr SharedBits() {
    for (int i = 0; i < 256; ++i) of[i] = __builtin_popcount(i / 16 & i % 16);
  }
  alignas(16) std::uint8_t of[256] = {};
} shared_bits;

U8s count_shared(U8s nibbles, std::uint32_t value) {
  const __m256i table = _mm256_broadcastsi128_si256(load<__m128i>(shared_bits.of + value));
  return reinterpret_cast<U8s>(_mm256_shuffle_epi8(table, reinterpret_cast<__m256i>(nibbles)));
}
#else
U8s count_shared(U8s nibbles, std::uint32_t value) {
  U32s bits = reinterpret_cast<U32s>(nibbles) & (value / 16 * 0x01010101);
  bits -= (bits >> 1) & 0x05050505;
  return reinterpret_cast<U8s>((bits & 0x03030303) + ((bits >> 2) & 0x03030303));
}
#endif

constexpr int vectors = bundle_size / vector_bytes;
// For each patch of a bundle in order, the pixels that are ink in it and in the other patch.
using Shared = I32s[4 * vectors];

void add_shared(const Correlation::Inked* inked, int count, const Correlation::Nibbles* bundle,
                Shared& shared) {
  U8s counts[vectors] = {};
#pragma GCC unroll 3
  for (int i = 0; i < count; ++i) {
    const auto* others = reinterpret_cast<const std::uint8_t*>(bundle) + inked[i].place;
    for (int vector = 0; vector < vectors; ++vector) {
      counts[vector] += count_shared(load<U8s>(others + vector * vector_bytes), inked[i].value);
    }
  }
  for (int byte = 0; byte < 4; ++byte) {
    for (int vector = 0; vector < vectors; ++vector) {
      shared[byte * vectors + vector] += (reinterpret_cast<I32s>(counts[vector]) >> 8 * byte) & 255;
    }
  }
}

// Works in single precision, with more than its error to spare.
bool may_exceed(const Correlation::Patch& patch, const Shared& shared,
                const Correlation::Totals& totals, float floor) {
  const auto gain = static_cast<float>(patch.pixels * patch.weight);
  const auto offset = static_cast<float>(patch.ink * patch.weight);
  const auto lowered = static_cast<float>(floor - 1e-6 * gain * patch.ink);
  I32s above{};
#pragma GCC unroll 32
  for (int vector = 0; vector < 4 * vectors; ++vector) {
    const int first = vector * lanes<Floats>;
    const Floats covariance = gain * __builtin_convertvector(shared[vector], Floats) -
                              offset * load<Floats>(totals.rough_ink + first);
    above |= covariance * load<Floats>(totals.rough_weight + first) > lowered;
  }
  return bits_of(reinterpret_cast<I8s>(above)) != 0;
}

bool with_bundle(const Correlation::Patch& patch, const Correlation::Nibbles* bundle,
                 const Correlation::Totals& totals, float floor, float* out) {
  constexpr int most_at_once = 255 / 4;  // what a byte can count
  Shared shared;
  for (I32s& counts : shared) counts = I32s{};
  for (int first = 0; first < patch.inked_count; first += most_at_once) {
    const int rest = patch.inked_count - first;
    add_shared(patch.inked + first, rest < most_at_once ? rest : most_at_once, bundle, shared);
  }
  if (floor >= -1 && !may_exceed(patch, shared, totals, floor)) return false;
  std::int32_t counts[bundle_size];
  std::memcpy(counts, shared, sizeof counts);
  const double pixels = patch.pixels, ink = patch.ink, weight = patch.weight;
  for (int i = 0; i < bundle_size; ++i) {
    const double covariance = pixels * counts[i] - ink * totals.ink[i];
    out[i] = static_cast<float>(covariance * (weight * totals.weight[i]));
  }
  return true;
}

}  // namespace

const Correlation Correlation::HWFAST_LEVEL{simd::with_bundle};

}  // namespace hwfast::simd
