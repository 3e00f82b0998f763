// Components as a pen would have drawn them, and whether a hand could have written them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "handwriting/cleaning/ink_component.hpp"

namespace hwfast::cleaning {

// What a component looks like by itself, at any resolution and any way up.
enum class Look : std::uint8_t {
  word,    // A stroke that turns every few widths: a letter or several.
  dash,    // A plain stroke.
  dot,     // Hardly longer than it is wide, or uneven.
  curve,   // Long and smooth.
  tangle,  // Spreads far both ways, as a picture does, or lines of writing that touch.
  blot,    // Much thicker than the pen.
};
constexpr int look_count = static_cast<int>(Look::blot) + 1;

struct Stroke {
  float length = 0, width = 0;
  // Little of it is half as thick again as the pen. Shadows and paint swell, and a pen does not.
  bool is_even = false;
  Look look = Look::dot;
};

// How far a component counts towards the size and the pen of the page's writing. None counts for
// more than a short word, so that a picture has little say.
float word_weight(const InkComponent& component);

// One for each component. `lined` has their shares in lines: those there set the pen.
std::vector<Stroke> measure_strokes(const InkComponents& page, std::span<const float> lined);

}  // namespace hwfast::cleaning
