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

}  // namespace
}  // namespace hwfast::simd
