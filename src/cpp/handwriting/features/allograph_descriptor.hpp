// The description of a page by how it forms each part of a letter: a VLAD for each window.
//
// For each part it sums, over the shapes that have a share in it, their difference from the part's
// centre. Each sum is damped, so that common parts do not drown rare ones, and the whole is scaled
// to length 1.
//
// A window's description holds those values for the page, a signed byte each, and then three
// split-half differences, as in contour_descriptor.hpp. A difference is a step, as a little-endian
// 16-bit count of allograph_step_unit, and then two bits n a value, which stand for n - 1.5 steps.
// The first quarter of the values are the lowest bits of the bytes, and so on.
//
// The windows see the writing at one size and with one pen. What size and pen it had comes last, as
// a bump on a grid of their logarithms, a byte a node. Writings that agree in both gain a little,
// and a scan at another resolution resembles nobody's, so it loses nothing.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "handwriting/features/letter_parts.hpp"

namespace hwfast {

constexpr int allograph_values = letter_parts * shape_axes, allograph_differences = 3;
constexpr float allograph_unit = 1.F / 768, allograph_step_unit = 1.F / (1 << 20);

constexpr int size_and_pen_side = 16, size_and_pen_values = size_and_pen_side * size_and_pen_side;

// In bytes.
constexpr int window_description_size =
    allograph_values + allograph_differences * (2 + allograph_values / 4);
constexpr int allograph_description_size =
    windows.size() * window_description_size + size_and_pen_values;

// Factors that bring the windows' values, and the bytes of size and pen, to the scale of the
// contour descriptor's. Size and pen are no proof of a hand, so they count for next to nothing in
// the distance between two embeddings.
constexpr float allograph_gain = 8, size_and_pen_unit = 1.F / 1024;

std::vector<std::uint8_t> describe_allographs(const Contours& contours,
                                              const SkewAndScale& geometry);

// The embedding holds each window's values, then size and pen, all times their factors.
constexpr int allograph_embedding_size = windows.size() * allograph_values + size_and_pen_values;
void embed_allographs(std::span<const std::uint8_t> description,
                      std::span<float, allograph_embedding_size> embedding);

}  // namespace hwfast
