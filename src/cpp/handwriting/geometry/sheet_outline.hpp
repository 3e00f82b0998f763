// Finds the sheet in a photograph or on a scanner's bed.
#pragma once

#include <optional>

#include "handwriting/geometry/regions.hpp"
#include "handwriting/scan.hpp"

namespace hwfast {

// The sheet alone, seen square on. Nothing if the scan shows no more than the sheet already.
// Nothing, too, if a line that is `marked` would be lost.
std::optional<RedrawnScan> cut_out_sheet(ScanView scan, const Regions& marked = {});

}  // namespace hwfast
