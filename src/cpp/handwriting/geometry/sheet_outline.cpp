#include "handwriting/geometry/sheet_outline.hpp"

namespace hwfast {

std::optional<RedrawnScan> cut_out_sheet(ScanView /*scan*/) { return std::nullopt; }

}  // namespace hwfast
