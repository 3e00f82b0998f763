// Washes highlighter off a colour scan.
#pragma once

#include <optional>

#include "handwriting/scan.hpp"

namespace hwfast::cleaning {

struct WashedScan {
  RedrawnScan scan;
  Bitmap highlighter;  // Where it lay.
};

// Highlighter is a light, pure colour in bands that are much broader than the pen. Strokes under it
// get their darkness back, but not their colour. Gives nothing if there is none.
std::optional<WashedScan> wash_off_highlighter(ScanView scan, int pen);

}  // namespace hwfast::cleaning
