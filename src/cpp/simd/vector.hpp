// Vector types as wide as the level being compiled. For the sources in simd/ alone.
//
// Those sources keep everything in an anonymous namespace and use no standard containers: an
// inline function that they shared with other code could reach an older CPU in its AVX2 form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace hwfast::simd {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

#ifdef __AVX2__
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif

using U8s = std::uint8_t __attribute__((vector_size(vector_bytes)));
using I8s = std::int8_t __attribute__((vector_size(vector_bytes)));
using U16s = std::uint16_t __attribute__((vector_size(vector_bytes)));
using I16s = std::int16_t __attribute__((vector_size(vector_bytes)));
using U32s = std::uint32_t __attribute__((vector_size(vector_bytes)));
using I32s = std::int32_t __attribute__((vector_size(vector_bytes)));
using U64s = std::uint64_t __attribute__((vector_size(vector_bytes)));
using Floats = float __attribute__((vector_size(vector_bytes)));

template <class Vector>
constexpr int lanes = sizeof(Vector) / sizeof(Vector{}[0]);

template <class Vector>
inline Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class Vector>
inline void store(void* to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

// Multiplies 16-bit lanes and adds the products two by two.
inline I32s dot_pairs(I32s a, I32s b) {
#if defined(__AVX2__)
  return reinterpret_cast<I32s>(
      _mm256_madd_epi16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
#elif defined(__x86_64__)
  return reinterpret_cast<I32s>(
      _mm_madd_epi16(reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
#else
  return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

// One bit for each lane of a byte comparison, the first lane lowest.
inline std::uint32_t bits_of(I8s mask) {
#if defined(__AVX2__)
  return _mm256_movemask_epi8(reinterpret_cast<__m256i>(mask));
#elif defined(__x86_64__)
  return _mm_movemask_epi8(reinterpret_cast<__m128i>(mask));
#else
  // The product gathers one bit from each byte into the top byte.
  const U64s halves = (reinterpret_cast<U64s>(mask) & 0x8040201008040201) * 0x0101010101010101;
  return (halves[0] >> 56) | (halves[1] >> 56 << 8);
#endif
}

// The same for a comparison of 16-bit lanes.
inline std::uint32_t bits_of_shorts(I16s mask) {
#if defined(__AVX2__)
  const auto whole = reinterpret_cast<__m256i>(mask);
  return _mm_movemask_epi8(
      _mm_packs_epi16(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1)));
#elif defined(__x86_64__)
  return _mm_movemask_epi8(_mm_packs_epi16(reinterpret_cast<__m128i>(mask), _mm_setzero_si128()));
#else
  const U64s halves = (reinterpret_cast<U64s>(mask) & 0x0008000400020001) * 0x0001000100010001;
  return (halves[0] >> 48) | (halves[1] >> 48 << 4);
#endif
}

// The reverse of `bits_of`: a byte of ones for each of the lowest bits that is set.
inline I8s byte_mask(std::uint32_t bits) {
  constexpr std::uint64_t each_byte = 0x0101010101010101, own_bit = 0x8040201008040201;
#ifdef __AVX2__
  const U64s source{0, each_byte, 2 * each_byte, 3 * each_byte};
  const auto copies = reinterpret_cast<U64s>(
      _mm256_shuffle_epi8(_mm256_set1_epi32(bits), reinterpret_cast<__m256i>(source)));
#else
  const U64s copies{(bits & 255) * each_byte, (bits >> 8 & 255) * each_byte};
#endif
  return reinterpret_cast<U8s>(copies & own_bit) == reinterpret_cast<U8s>(U64s{} + own_bit);
}

// The top bit of each word, the first lane lowest.
inline std::uint32_t top_bits(U64s words) {
#if defined(__AVX2__)
  return _mm256_movemask_pd(reinterpret_cast<__m256d>(words));
#elif defined(__x86_64__)
  return _mm_movemask_pd(reinterpret_cast<__m128d>(words));
#else
  return (words[0] >> 63) | (words[1] >> 63 << 1);
#endif
}

// One bit for each word that is not zero.
inline std::uint32_t nonzero_lanes(U64s words) { return top_bits(words | -words); }

}  // namespace
}  // namespace hwfast::simd
