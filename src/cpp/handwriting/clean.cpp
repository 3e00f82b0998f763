#include "handwriting/clean.hpp"

#include <utility>

#include "handwriting/clean_rules.hpp"
#include "handwriting/clean_strays.hpp"
#include "handwriting/clean_survey.hpp"
#include "handwriting/clean_threshold.hpp"

namespace hwfast {
namespace {

using namespace cleaning;

CleanedPage keep_handwriting(Bitmap marks, const Bitmap& firm) {
  CleanedPage page{std::move(marks), Bitmap()};
  page.removed = erase_rules(page.ink, firm);
  erase_strays(page.ink, firm, page.removed);
  return page;
}

CleanedPage clean_grey(GreyView grey, bool light_ink) {
  const int pen = measure_pen(grey, light_ink);
  const Paper paper(grey, light_ink, pen);
  const float darkness = paper.pen_darkness();
  if (darkness == 0) return {Bitmap(grey.height, grey.width), Bitmap()};
  Thresholded marks = threshold(grey, paper, pen, darkness);
  CleanedPage page = keep_handwriting(std::move(marks.all), marks.firm);

  // Black print, rules or borders may have passed for the pen, beside which pencil is too faint.
  const float writing_darkness = paper.pen_darkness(marks.firm, page.removed);
  if (writing_darkness == 0 || writing_darkness > 0.7F * darkness) return page;
  marks = threshold(grey, paper, pen, writing_darkness);
  return keep_handwriting(std::move(marks.all), marks.firm);
}

}  // namespace

CleanedPage clean(GreyView grey) {
  if (grey.height == 0 || grey.width == 0) return {Bitmap(grey.height, grey.width), Bitmap()};
  const bool light_ink = has_light_ink(grey);
  if (auto marks = split_two_tones(grey, light_ink)) {
    return keep_handwriting(std::move(*marks), Bitmap());
  }
  return clean_grey(grey, light_ink);
}

}  // namespace hwfast
