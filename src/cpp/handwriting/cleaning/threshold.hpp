// Tells ink from paper.
#pragma once

#include <optional>

#include "handwriting/cleaning/paper.hpp"

namespace hwfast::cleaning {

// The ink of a scan that has two tones at most; nothing if it has more.
std::optional<Bitmap> split_two_tones(GreyView grey, bool light_ink);

// Shares of the pen's darkness.
constexpr float weak_share = 0.28F, strong_share = 0.6F;

struct Thresholded {
  Bitmap all;
  // The pixels nearly as dark as the pen. A component with none is show-through or a stain.
  // Empty (0 x 0) if all are.
  Bitmap strong = Bitmap();
  // What was taken for the pen is so pale that it may be dirt on a blank sheet.
  bool is_pale = false;
};

// Cuts each stroke at half its own depth, so that its width does not depend on its darkness.
// `darkest_pen` is the darkness of another pen on the page, if that is the darker.
Thresholded threshold(GreyView grey, const Paper& paper, int pen, float pen_darkness,
                      float darkest_pen = 0);

}  // namespace hwfast::cleaning
