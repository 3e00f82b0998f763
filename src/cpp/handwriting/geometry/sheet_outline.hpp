// Finds the sheet in a photograph or on a scanner's bed.
#pragma once

#include <optional>

#include "handwriting/scan.hpp"

namespace hwfast {

// The sheet alone, seen square on. Nothing if the scan shows no more than the sheet already.
std::optional<RedrawnScan> cut_out_sheet(ScanView scan);

}  // namespace hwfast
