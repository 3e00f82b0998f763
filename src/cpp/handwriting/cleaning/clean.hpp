// Finds the handwriting on a sheet.
#pragma once

#include "handwriting/cleaning/left_out.hpp"
#include "handwriting/scan.hpp"

namespace hwfast {

CleanedPage clean(ScanView scan);

}  // namespace hwfast
