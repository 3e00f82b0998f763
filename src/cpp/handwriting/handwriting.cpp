#include "handwriting/handwriting.hpp"

#include "handwriting/cleaning/within_regions.hpp"
#include "handwriting/geometry/sheet_outline.hpp"
#include "handwriting/geometry/turn.hpp"
#include "kernels/threshold.hpp"

namespace hwfast {
namespace {

Handwriting read_sheet(ScanView sheet, const Placement& placement,
                       const std::optional<Regions>& in_scan, Bitmap* otsu) {
  std::optional<Regions> regions;
  RedrawnScan blanked;
  if (in_scan) {
    regions = placement.on_sheet(*in_scan);
    blanked = blanked_outside(sheet, *regions);
    sheet = blanked.view();
  }
  if (otsu != nullptr) *otsu = binarize(sheet.grey);
  Handwriting page(regions ? clean_within(sheet, *regions) : clean(sheet));
  page.regions = std::move(regions);
  page.placement = placement;
  return page;
}

}  // namespace

Handwriting find_handwriting(ScanView scan, Bitmap* otsu, const std::optional<Regions>& regions) {
  Placement placement{same_place, scan.grey.height, scan.grey.width};
  const std::optional<RedrawnScan> sheet = cut_out_sheet(scan, regions.value_or(Regions{}));
  if (sheet) {
    scan = sheet->view();
    placement.to_scan = sheet->to_source;
  }
  Handwriting page = read_sheet(scan, placement, regions, otsu);

  // Cleaning is done again upright, so that a turned scan gives the very ink of an upright one.
  RedrawnScan upright;
  placement.turn = find_turn(page.contours, page.geometry);
  if (placement.turn != 0) {
    upright = turned(scan, placement.turn);
    scan = upright.view();
    placement.to_scan = followed_by(upright.to_source, placement.to_scan);
    page = read_sheet(scan, placement, regions, otsu);
  }
  if (page.regions) note_ink_outside(page, scan, *page.regions);
  return page;
}

}  // namespace hwfast
