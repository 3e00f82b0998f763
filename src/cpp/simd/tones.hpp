// The passes over grey pixels that tell ink from paper.
//
// `flip` is 0, or 255 for light ink: pixels are XORed with it, so that ink is always dark.
#pragma once

#include <cstdint>

#include "kernels/image.hpp"

namespace hwfast::simd {

// Paper and ink are measured in square cells, and told apart in tiles that are one word wide.
constexpr int cell_side = 8;
constexpr int tile_width = 64, tile_height = 32;
constexpr int least_reach = 2, most_reach = 8;

// The levels that hold in one cell. All but the first are depths below the paper.
struct CellLevels {
  std::uint8_t paper;
  std::uint8_t weak;    // A stroke whose core is no deeper is not seen.
  std::uint8_t strong;  // A deeper pixel is surely ink.
  std::uint8_t full;    // A deeper core counts as this deep.
};

struct Tile {
  int top, left;
  int reach;  // How far from a pixel the core of its stroke is sought.
  bool smooth;
  CellLevels cells[tile_height / cell_side][tile_width / cell_side];
};

struct Tones {
  // Sets the bit of each pixel of a row that is `ink`. False if one is neither that nor `paper`.
  bool (*pack_two_tones)(const std::uint8_t* pixels, int width, std::uint8_t ink,
                         std::uint8_t paper, std::uint64_t* words);
  // For each cell of the band of rows from `top`, its mean and the mean of its darkest 2 x 2 block.
  // Writes up to three cells too many.
  void (*measure_cells)(GreyView grey, int top, std::uint8_t flip, std::uint8_t* means,
                        std::uint8_t* darkest);
  // One word for each row of a tile: the pixels over half as deep as the core of their stroke or
  // twice as deep as those to either side,
  // and the strong ones. The image's edge pixels repeat beyond it.
  void (*cut_tile)(GreyView grey, std::uint8_t flip, const Tile& tile, std::uint64_t* ink,
                   std::uint64_t* strong);

  static const Tones baseline, avx2;
};

}  // namespace hwfast::simd
