#include "handwriting/handwriting.hpp"

#include "handwriting/cleaning/screen.hpp"
#include "handwriting/cleaning/within_regions.hpp"
#include "handwriting/geometry/sheet_outline.hpp"
#include "handwriting/geometry/turn.hpp"
#include "kernels/threshold.hpp"

namespace hwfast {
namespace {

Handwriting read_sheet(ScanView sheet, const Placement& placement,
                       const std::optional<Regions>& in_scan, bool is_descreened, Bitmap* otsu) {
  const auto regions = in_scan ? std::optional(placement.on_sheet(*in_scan)) : std::nullopt;
  const RedrawnScan blanked = regions ? blanked_outside(sheet, *regions) : RedrawnScan{};
  if (otsu != nullptr) *otsu = binarize(regions ? blanked.grey.view() : sheet.grey);
  Handwriting page(regions ? clean_within(sheet, blanked.view(), *regions)
                           : clean(sheet, is_descreened));
  page.regions = regions;
  page.placement = placement;
  return page;
}

}  // namespace

Handwriting find_handwriting(ScanView scan, Bitmap* otsu, const std::optional<Regions>& regions) {
  Placement placement{same_place, scan.grey.height, scan.grey.width};
  const std::optional<Plane> descreened = cleaning::descreen(scan.grey);
  if (descreened) scan.grey = descreened->view();
  const std::optional<RedrawnScan> sheet = cut_out_sheet(scan, regions.value_or(Regions{}));
  if (sheet) {
    scan = sheet->view();
    placement.to_scan = sheet->to_source;
  }
  Handwriting page = read_sheet(scan, placement, regions, descreened.has_value(), otsu);

  // Cleaning is done again upright, so that a turned scan gives the very ink of an upright one.
  RedrawnScan upright;
  placement.turn = find_turn(page.contours, page.geometry);
  if (placement.turn != 0) {
    upright = turned(scan, placement.turn);
    scan = upright.view();
    placement.to_scan = followed_by(upright.to_source, placement.to_scan);
    page = read_sheet(scan, placement, regions, descreened.has_value(), otsu);
  }
  return page;
}

}  // namespace hwfast
