#include "handwriting/handwriting.hpp"

#include "handwriting/geometry/sheet_outline.hpp"
#include "handwriting/geometry/turn.hpp"
#include "kernels/threshold.hpp"

namespace hwfast {

Handwriting find_handwriting(ScanView scan, Bitmap* otsu) {
  Placement placement{same_place, scan.grey.height, scan.grey.width};
  const std::optional<RedrawnScan> sheet = cut_out_sheet(scan);
  if (sheet) scan = sheet->view();
  Handwriting page(clean(scan));

  // Cleaning is done again upright, so that a turned scan gives the very ink of an upright one.
  RedrawnScan upright;
  if (const int turn = page.is_blank() ? 0 : find_turn(page.ink, page.contours, page.geometry)) {
    upright = turned(scan, turn);
    scan = upright.view();
    page = Handwriting(clean(scan));
    placement.turn = turn;
  }
  placement.to_scan = followed_by(upright.to_source, sheet ? sheet->to_source : same_place);
  page.placement = placement;
  if (otsu != nullptr) *otsu = binarize(scan.grey);
  return page;
}

}  // namespace hwfast
