// Where an upright sheet lies in its scan, so that what is found on it can be shown there.
#pragma once

#include <vector>

#include "handwriting/geometry/regions.hpp"
#include "handwriting/scan.hpp"

namespace hwfast {

struct Placement {
  Homography to_scan = same_place;
  int scan_height = 0, scan_width = 0;
  int turn = 0;  // Clockwise degrees by which the scan was turned to be read.

  // Upright boxes round the sheet's boxes, within the scan.
  std::vector<Box> in_scan(std::vector<Box> boxes) const;
  Bitmap in_scan(const Bitmap& on_sheet) const;
  Bitmap on_sheet(const Bitmap& in_scan, int height, int width) const;
  Regions on_sheet(Regions in_scan) const;
};

}  // namespace hwfast
