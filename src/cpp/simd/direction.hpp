// The direction of a step. For the sources in simd/ alone.
#pragma once

#include "simd/vector.hpp"

namespace hwfast::simd {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

inline Floats magnitude(Floats x) {
  return reinterpret_cast<Floats>(reinterpret_cast<I32s>(x) & INT32_MAX);
}

// As a fraction of a circle in [0, 1], right to a quarter of a degree.
inline Floats direction_of(Floats down, Floats along) {
  const Floats rise = magnitude(down), run = magnitude(along);
  const Floats ratio = (rise < run ? rise : run) / ((rise < run ? run : rise) + 1e-9F);
  Floats direction = ratio * (0.125F + 0.04345F * (1 - ratio));
  direction = rise > run ? 0.25F - direction : direction;
  direction = along < 0 ? 0.5F - direction : direction;
  return down < 0 ? 1 - direction : direction;
}

}  // namespace
}  // namespace hwfast::simd
