#include "handwriting/cleaning/clean.hpp"

#include <utility>

#include "handwriting/cleaning/rules.hpp"
#include "handwriting/cleaning/squares.hpp"
#include "handwriting/cleaning/strays.hpp"
#include "handwriting/cleaning/survey.hpp"
#include "handwriting/cleaning/threshold.hpp"

namespace hwfast {
namespace {

using namespace cleaning;

// Takes `thresholded.all`.
CleanedPage keep_handwriting(Thresholded& thresholded) {
  CleanedPage page{std::move(thresholded.all), Bitmap()};
  page.removed = erase_rules(page.ink, thresholded.strong);
  erase_strays(page, thresholded.strong, thresholded.is_pale);
  return page;
}

CleanedPage clean_grey(GreyView grey, bool light_ink) {
  const int pen = measure_pen(grey, light_ink);
  const Paper paper(grey, light_ink, pen);
  const float darkness = paper.pen_darkness(least_darkness);
  if (darkness == 0) return {Bitmap(grey.height, grey.width), Bitmap()};
  Thresholded thresholded = threshold(grey, paper, pen, darkness);
  CleanedPage page = keep_handwriting(thresholded);

  // Black print, rules or borders may have passed for the pen, beside which pencil is too pale.
  // Or much dirt may have, beside a few words.
  float other_darkness = paper.pen_darkness(least_darkness, thresholded.strong, page.removed);
  if (thresholded.is_pale && count_ink(page.ink) == 0) {
    other_darkness = paper.pen_darkness(pale_darkness);
  } else if (other_darkness > 0.7F * darkness) {
    return page;
  }
  if (other_darkness == 0) return page;
  thresholded = threshold(grey, paper, pen, other_darkness);
  CleanedPage other = keep_handwriting(thresholded);
  return std::move(count_ink(other.ink) > 0 ? other : page);
}

}  // namespace

CleanedPage clean(ScanView scan) {
  const GreyView grey = scan.grey;
  if (grey.height == 0 || grey.width == 0) return {Bitmap(grey.height, grey.width), Bitmap()};
  const bool light_ink = has_light_ink(grey);
  if (auto ink = split_two_tones(grey, light_ink)) {
    Thresholded thresholded{std::move(*ink)};
    return keep_handwriting(thresholded);
  }
  const std::optional<Unsquared> unsquared = erase_squares(grey, light_ink);
  CleanedPage page = clean_grey(unsquared ? unsquared->grey.view() : grey, light_ink);
  if (unsquared) unsquared->add_lines_to_removed(page);
  return page;
}

}  // namespace hwfast
