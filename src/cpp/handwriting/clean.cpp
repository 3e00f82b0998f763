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
  page.removed = erase_rules(page.ink, measure_pen(page.ink));
  erase_strays(page.ink, firm, page.removed);
  return page;
}

}  // namespace

CleanedPage clean(GreyView grey) {
  if (grey.height == 0 || grey.width == 0) return {Bitmap(grey.height, grey.width), Bitmap()};
  const bool light_ink = has_light_ink(grey);
  if (auto marks = split_two_tones(grey, light_ink)) {
    return keep_handwriting(std::move(*marks), Bitmap());
  }
  const int pen = measure_pen(grey, light_ink);
  const Paper paper(grey, light_ink, pen);
  Marks marks = threshold(grey, paper, pen, paper.pen_darkness());
  return keep_handwriting(std::move(marks.all), marks.firm);
}

}  // namespace hwfast
