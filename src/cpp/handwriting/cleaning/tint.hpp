// The colour of ink, apart from its darkness, the paper and the light.
#pragma once

#include <cmath>
#include <optional>

#include "handwriting/cleaning/colour.hpp"
#include "handwriting/cleaning/paper.hpp"
#include "handwriting/scan.hpp"

namespace hwfast::cleaning {

// How the light that an ink takes is shared among the primaries. Grey and black are (0, 0), a red
// pen is about (0.15, 0.15), a green one (0, -0.15) and a blue one (-0.1, 0.05).
struct Tint {
  float warmth, magenta;
};

inline float distance(Tint a, Tint b) {
  const float warmth = a.warmth - b.warmth, magenta = a.magenta - b.magenta;
  return std::sqrt(warmth * warmth + magenta * magenta);
}

// The colour of the bare paper near a pixel; nothing if none is near.
std::optional<Rgb> paper_colour(ScanView scan, const Paper& paper, Point pixel);

// JPEG blurs chroma more than luma, and means over a square wider than the blur agree again. A
// narrow one is less true, but takes in less of the stroke beside. Sides are in the chroma's
// pixels.
constexpr int wide_window = 5, narrow_window = 3;

// The tint of the ink round a pixel; nothing if there is too little to tell.
template <int side>
std::optional<Tint> measure_tint(ScanView scan, Point pixel, const Rgb& paper);

}  // namespace hwfast::cleaning
