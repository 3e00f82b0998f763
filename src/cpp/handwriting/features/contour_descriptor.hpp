// The description of a page by the shapes of its contours.
//
// Four chords in a row along a contour make a shape: one direction and three turns. Shapes are
// counted at two chord lengths, and each count becomes sqrt(count / mean count + 1/2).
//
// A description holds those values for the page, a byte each, and then three split-half differences
// that show how they vary within the page: half the difference between its left and right halves,
// and between the quarters of each half. Each takes four bits a value: the first half of its values
// are the low bits of its bytes, and the rest the high bits.
#pragma once

#include <cstdint>
#include <vector>

#include "handwriting/geometry/skew_and_scale.hpp"

namespace hwfast {

constexpr int contour_values = 4092, contour_differences = 3;
// A byte b stands for b * contour_unit. Four bits n stand for k * (|k| + 4) *
// contour_difference_unit, where k = n - 8.
constexpr float contour_unit = 1.F / 32, contour_difference_unit = 1.F / 64;

// The length of every description, in bytes.
constexpr int contour_description_size() {
  return contour_values + contour_differences * contour_values / 2;
}

std::vector<std::uint8_t> describe_contours(const Contours& contours, const SkewAndScale& geometry);

}  // namespace hwfast
