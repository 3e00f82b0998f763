// Cleans a sheet whose text lines have been marked.
#pragma once

#include "handwriting/cleaning/left_out.hpp"
#include "handwriting/geometry/regions.hpp"
#include "handwriting/scan.hpp"

namespace hwfast {

// The sheet with bare paper outside the regions, in the tone of the paper inside them nearby.
// No pixel outside has any say.
RedrawnScan blanked_outside(ScanView sheet, const Regions& regions);

// Cleans the blanked sheet, and adds the ink outside the regions to what was removed. The marks are
// trusted: nothing in them is a picture or print.
CleanedPage clean_within(ScanView sheet, ScanView blanked, const Regions& regions);

}  // namespace hwfast
