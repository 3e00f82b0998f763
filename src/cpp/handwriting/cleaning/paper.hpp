// How light the paper is across a grey scan, and how dark the pen is on it.
#pragma once

#include <cstdint>
#include <vector>

#include "handwriting/cleaning/cell_grid.hpp"
#include "kernels/bitmap.hpp"

namespace hwfast::cleaning {

// Levels are those of the scan with its ink made dark.
struct Paper {
  Paper(GreyView grey, bool light_ink, int pen);

  // The depth that stands for a darkness on paper of a level. Darkness is the share of the light
  // that ink takes, so a shadow leaves it the same.
  static float depth_of(float darkness, int level);

  // Noise and the paper's texture reach no deeper.
  float noise_depth() const { return 3.F * grain + 4; }

  // The usual darkness of the cores of strokes that are at least so dark; 0 if there are none.
  // Pixels that are both `strong` and `removed` have no say, nor have those next to them.
  float pen_darkness(float least, const Bitmap& strong = Bitmap(),
                     const Bitmap& removed = Bitmap()) const;

  std::uint8_t flip;
  CellGrid level;
  CellGrid depth;  // How far the darkest spot of the cell lies below the paper.
  int grain = 0;   // The same for a cell of bare paper.
};

// No component is taken for ink unless some of it is this dark.
constexpr float least_darkness = 0.08F;
// Stains and creases get this dark. Most pens are darker.
constexpr float pale_darkness = 0.25F;

}  // namespace hwfast::cleaning
