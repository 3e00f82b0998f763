// A first look at a few rows of a scan: which way round its tones are, and how wide its pen is.
#pragma once

#include "kernels/bitmap.hpp"

namespace hwfast::cleaning {

// Whether the thin strokes are lighter than what lies round them. Borders and shadows have no say.
bool has_light_ink(GreyView grey);

// The usual width of a stroke in pixels, at least 1: the unit of all lengths in cleaning.
int measure_pen(const Bitmap& ink);

// The same, roughly, before there is a threshold.
int measure_pen(GreyView grey, bool light_ink);

}  // namespace hwfast::cleaning
