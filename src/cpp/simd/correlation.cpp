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

void with_bundle(const Correlation::Patch& patch, const Correlation::Nibbles* bundle,
                 const Correlation::Totals& totals, float* out) {
  constexpr int vectors = bundle_size / vector_bytes;
  constexpr int nibbles_per_byte_count = 255 / 4;
  std::int32_t shared[bundle_size] = {};
  for (int first = 0; first < patch.inked_count; first += nibbles_per_byte_count) {
    const int rest = patch.inked_count - first;
    const int count = rest < nibbles_per_byte_count ? rest : nibbles_per_byte_count;
    U8s counts[vectors] = {};
#pragma GCC unroll 3
    for (int i = first; i < first + count; ++i) {
      const std::uint8_t* others =
          reinterpret_cast<const std::uint8_t*>(bundle) + patch.inked[i].place;
      for (int vector = 0; vector < vectors; ++vector) {
        counts[vector] +=
            count_shared(load<U8s>(others + vector * vector_bytes), patch.inked[i].value);
      }
    }
    std::uint8_t bytes[bundle_size];
    for (int vector = 0; vector < vectors; ++vector) {
      store(bytes + vector * vector_bytes, counts[vector]);
    }
    for (int i = 0; i < bundle_size; ++i) shared[i] += bytes[i];
  }
  for (int i = 0; i < bundle_size; ++i) {
    const double covariance = patch.pixels * shared[i] - patch.ink * totals.ink[i];
    out[i] = static_cast<float>(covariance * (patch.weight * totals.weight[i]));
  }
}

bool any_above(const float* correlations, float floor) {
  I32s above{};
  for (int i = 0; i < bundle_size; i += lanes<Floats>)
    above |= load<Floats>(correlations + i) > floor;
  return bits_of(reinterpret_cast<I8s>(above)) != 0;
}

}  // namespace

const Correlation Correlation::HWFAST_LEVEL{simd::with_bundle, simd::any_above};

}  // namespace hwfast::simd
