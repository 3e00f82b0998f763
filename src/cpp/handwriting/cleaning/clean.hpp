// Finds the handwriting on a sheet.
#pragma once

#include "handwriting/cleaning/left_out.hpp"
#include "handwriting/scan.hpp"

namespace hwfast {

// Descreening blurs the pen, so after it no writing is taken for show-through.
CleanedPage clean(ScanView scan, bool is_descreened = false);

}  // namespace hwfast
