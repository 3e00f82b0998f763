#include "handwriting/cleaning/clean.hpp"

#include <utility>

#include "handwriting/cleaning/highlighter.hpp"
#include "handwriting/cleaning/light_strokes.hpp"
#include "handwriting/cleaning/other_pens.hpp"
#include "handwriting/cleaning/rules.hpp"
#include "handwriting/cleaning/squares.hpp"
#include "handwriting/cleaning/strays.hpp"
#include "handwriting/cleaning/survey.hpp"
#include "handwriting/cleaning/threshold.hpp"
#include "kernels/components.hpp"
#include "kernels/morphology.hpp"

namespace hwfast {
namespace {

using namespace cleaning;

// Takes `thresholded.all`. `unruled` gets what is left of that when the rules are gone.
CleanedPage keep_handwriting(Thresholded& thresholded, Bitmap* unruled = nullptr) {
  CleanedPage page{std::move(thresholded.all), Bitmap()};
  page.removed = erase_rules(page.ink, thresholded.strong);
  if (unruled != nullptr) *unruled = page.ink;
  erase_strays(page, thresholded.strong, thresholded.is_pale);
  return page;
}

// Moves a part of the scan to what the page has removed.
void leave_out(CleanedPage& page, Bitmap part, Reason reason) {
  for (const Component& component : measure_components(label_runs(part))) {
    page.left_out.push_back({component.box, reason});
  }
  part -= page.ink;
  if (page.removed.height() > 0) part |= page.removed;
  page.removed = std::move(part);
}

// A page, and what it was cut by.
struct Reading {
  CleanedPage page;
  Thresholded thresholded;
  float darkness;
  Bitmap unruled = Bitmap();  // Of a colour scan.
};

class GreyScan {
 public:
  GreyScan(ScanView scan, bool light_ink, int pen)
      : scan_(scan), pen_(pen), paper_(scan.grey, light_ink, pen) {}

  CleanedPage clean(bool is_descreened, const Bitmap& highlighter) const {
    Reading found = read_main_pen();
    if (!is_descreened &&
        is_show_through(scan_.grey, paper_, pen_, found.darkness, found.page.ink)) {
      // A few words of the sheet's own may stand among it.
      Bitmap from_behind = std::move(found.page.ink);
      if (found.page.removed.height() > 0) from_behind |= found.page.removed;
      found = read(paper_.pen_darkness(2 * found.darkness));
      leave_out(found.page, std::move(from_behind), Reason::show_through);
    }
    if (scan_.has_colour()) keep_main_colour(found, highlighter);
    return std::move(found.page);
  }

 private:
  Reading read(float darkness, float darkest = 0) const {
    if (darkness == 0)
      return {{Bitmap(scan_.grey.height, scan_.grey.width), Bitmap()}, {Bitmap()}, 0};
    Thresholded thresholded = threshold(scan_.grey, paper_, pen_, darkness, darkest);
    Bitmap unruled;
    CleanedPage page = keep_handwriting(thresholded, scan_.has_colour() ? &unruled : nullptr);
    return {std::move(page), std::move(thresholded), darkness, std::move(unruled)};
  }

  Reading read_main_pen() const {
    const float darkest = paper_.pen_darkness(least_darkness);
    const float lighter = find_lighter_pen(scan_.grey, paper_, pen_, darkest);
    Reading first = read(lighter > 0 ? lighter : darkest, darkest);
    if (darkest == 0) return first;

    // Black print, rules or borders may have passed for the pen, beside which pencil is too pale.
    // Or much dirt may have, beside a few words.
    float darkness =
        paper_.pen_darkness(least_darkness, first.thresholded.strong, first.page.removed);
    bool is_faded = false;
    if (first.thresholded.is_pale && count_ink(first.page.ink) == 0) {
      darkness = paper_.pen_darkness(pale_darkness);
    } else if (darkness > 0.7F * first.darkness) {
      darkness = find_faded_ink(scan_.grey, paper_, pen_, first.darkness, first.page);
      is_faded = true;
    }
    if (darkness == 0) return first;
    Reading second = read(darkness, is_faded ? darkest : 0);
    return std::move(count_ink(second.page.ink) > 0 ? second : first);
  }

  // The pens are sought in the cleaned writing, so that rules and print cannot outvote them.
  void keep_main_colour(Reading& found, const Bitmap& highlighter) const {
    CleanedPage& page = found.page;
    constexpr int with_fringe = 17;
    const Bitmap covered =
        highlighter.height() > 0 ? dilate(highlighter, with_fringe, with_fringe) : Bitmap();
    Bitmap with_struck = find_struck_writing(page, found.unruled);
    const bool is_struck = with_struck.height() > 0;
    if (is_struck) with_struck |= page.ink;
    const std::vector<Tint> pens =
        find_pens(scan_, paper_, is_struck ? with_struck : page.ink, covered);
    if (pens.empty()) return;
    if (is_struck) {
      page.ink = std::move(with_struck);
      page.removed -= page.ink;
      std::erase_if(page.left_out,
                    [&](const LeftOut& part) { return count_ink(page.removed, part.box) == 0; });
    }
    leave_out(page, erase_other_pens(page.ink, scan_, paper_, covered, pens, measure_pen(page.ink)),
              Reason::other_pen);
    erase_strays(page, found.thresholded.strong, false);
  }

  ScanView scan_;
  int pen_;
  Paper paper_;
};

}  // namespace

CleanedPage clean(ScanView scan, bool is_descreened) {
  if (scan.grey.height == 0 || scan.grey.width == 0) {
    return {Bitmap(scan.grey.height, scan.grey.width), Bitmap()};
  }

  const bool light_ink = has_light_ink(scan.grey);
  if (auto ink = split_two_tones(scan.grey, light_ink)) {
    Thresholded thresholded{std::move(*ink)};
    return keep_handwriting(thresholded);
  }
  const std::optional<Unsquared> unsquared = erase_squares(scan.grey, light_ink);
  if (unsquared) scan.grey = unsquared->grey.view();
  // Light ink takes no light from the paper, so it has no tint.
  if (light_ink) scan = {scan.grey};
  const int pen = measure_pen(scan.grey, light_ink);
  auto washed = scan.has_colour() ? wash_off_highlighter(scan, pen) : std::nullopt;
  if (washed) scan = washed->scan.view();
  CleanedPage page =
      GreyScan(scan, light_ink, pen).clean(is_descreened, washed ? washed->highlighter : Bitmap());
  if (unsquared) unsquared->add_lines_to_removed(page);
  if (washed) leave_out(page, std::move(washed->highlighter), Reason::other_pen);
  return page;
}

}  // namespace hwfast
