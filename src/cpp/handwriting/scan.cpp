#include "handwriting/scan.hpp"

#include <algorithm>

#include "simd/grey.hpp"
#include "simd/level.hpp"

namespace hwfast {
namespace {

Plane turned(GreyView from, int degrees) {
  if (from.height == 0 || from.width == 0) return {};
  if (degrees == 180) {
    Plane to(from.height, from.width);
    for (int y = 0; y < from.height; ++y) {
      std::reverse_copy(from.row(y), from.row(y) + from.width, to.row(from.height - 1 - y));
    }
    return to;
  }
  // A quarter turn is a transpose that reads, or else writes, from the bottom up.
  Plane to(from.width, from.height);
  const int step = degrees == 90 ? -1 : 1;
  simd::use<simd::Grey>().transpose(from.row(step < 0 ? from.height - 1 : 0), step * from.stride,
                                    from.height, from.width, to.row(step < 0 ? 0 : to.height - 1),
                                    std::ptrdiff_t{-step} * to.width);
  return to;
}

}  // namespace

Homography followed_by(const Homography& first, const Homography& second) {
  Homography both{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      for (int k = 0; k < 3; ++k) both[i][j] += second[i][k] * first[k][j];
    }
  }
  return both;
}

RedrawnScan turned(ScanView scan, int degrees) {
  const double height = scan.grey.height, width = scan.grey.width;
  Homography back{{{-1, 0, height}, {0, -1, width}, {0, 0, 1}}};
  if (degrees == 90) back = {{{0, -1, height}, {1, 0, 0}, {0, 0, 1}}};
  if (degrees == 270) back = {{{0, 1, 0}, {-1, 0, width}, {0, 0, 1}}};
  return {turned(scan.grey, degrees), turned(scan.blue, degrees), turned(scan.red, degrees), back};
}

}  // namespace hwfast
