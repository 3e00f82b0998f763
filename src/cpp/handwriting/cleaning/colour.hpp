// A scan's colours as red, green and blue, in which inks and lights multiply.
#pragma once

#include <algorithm>
#include <array>

namespace hwfast::cleaning {

using Rgb = std::array<float, 3>;

// From JFIF's luma and chroma.
inline Rgb to_rgb(float luma, float blue, float red) {
  blue -= 128;
  red -= 128;
  return {luma + 1.402F * red, luma - 0.344F * blue - 0.714F * red, luma + 1.772F * blue};
}

inline float luma_of(const Rgb& colour) {
  return 0.299F * colour[0] + 0.587F * colour[1] + 0.114F * colour[2];
}

inline float blue_of(const Rgb& colour) { return 128 + (colour[2] - luma_of(colour)) / 1.772F; }
inline float red_of(const Rgb& colour) { return 128 + (colour[0] - luma_of(colour)) / 1.402F; }

// The share of the paper's light that an ink takes, which tinted paper and light leave the same.
inline Rgb absorbed(const Rgb& ink, const Rgb& paper) {
  constexpr float dimmest = 24;
  Rgb shares;
  for (int i = 0; i < 3; ++i) shares[i] = (paper[i] - ink[i]) / std::max(paper[i], dimmest);
  return shares;
}

}  // namespace hwfast::cleaning
