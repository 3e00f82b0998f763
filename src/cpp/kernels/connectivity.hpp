// Yokoi's connectivity number: how many separate stretches of ink meet at a pixel.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/label.hpp"

namespace hwfast {

// An interior pixel has Yokoi's number 0, like an isolated one, but has neighbours.
struct PixelClass {
  enum : std::int8_t { paper = -1, isolated, edge, connecting, branching, crossing, interior };
};

// Writes each pixel's PixelClass into an image of the same size.
void connectivity_number(const Bitmap& ink, Connectivity connectivity, ImageView<std::int8_t> out);

// The pixels of each class of ink, indexed by PixelClass.
std::array<Bitmap, 6> connectivity_masks(const Bitmap& ink, Connectivity connectivity);

}  // namespace hwfast
