#include "handwriting/cleaning/rules.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "handwriting/cleaning/mend.hpp"
#include "handwriting/cleaning/survey.hpp"

namespace hwfast::cleaning {
namespace {

// In steps: a flaw in a line, and the gap between two dashes. A space between words is wider.
constexpr int flaw_gap = 1, dash_gap = 3;

struct Sizes {
  explicit Sizes(const Bitmap& ink)
      : pen(measure_pen(ink)),
        step(Tracker::step_for(pen)),
        thickest(std::max(12, 3 * pen)),
        shortest(std::max(
            {120, 40 * pen,
             std::min(std::max(ink.height(), ink.width()) / 10, std::max(300, 100 * pen))})) {}

  int pen, step;
  int thickest, shortest;  // Of a rule.
};

// The root mean square of the observations' distances from the straight line that fits them best.
double wobble(const Track& track) {
  double x = 0, y = 0, xx = 0, xy = 0, yy = 0;
  for (const Observation& observation : track) {
    const double along = observation.along - track[0].along;
    const double across = middle_of(observation.section) - middle_of(track[0].section);
    x += along, y += across, xx += along * along, xy += along * across, yy += across * across;
  }
  const auto n = static_cast<double>(track.size());
  xx -= x * x / n, xy -= x * y / n, yy -= y * y / n;
  return std::sqrt(std::max(0.0, yy - xy * xy / xx) / n);
}

int longest_stretch(const Track& track, int widest_gap) {
  int longest = 0, start = track[0].along;
  for (const Observation& observation : track) {
    if (observation.gap > widest_gap) start = observation.along;
    longest = std::max(longest, observation.along - start);
  }
  return longest;
}

// How much of the line runs through open paper, in stretches longer than a letter. A headline or
// a baseline has letters along all of it.
int length_in_the_open(const Sheet& sheet, const Track& track, const Sizes& sizes) {
  const int clearance = 8 * std::max(sizes.pen, 3);
  int total = 0;
  const auto is_open = [&](const Observation& one) {
    return sheet.count(one.along, one.section.begin - 1, -1, clearance, false) == clearance &&
           sheet.count(one.along, one.section.end, 1, clearance, false) == clearance;
  };
  for (auto first = track.begin(); first < track.end(); ++first) {
    if (!is_open(*first)) continue;
    auto last = first;
    while (last + 1 < track.end() && last[1].gap <= dash_gap && is_open(last[1])) ++last;
    if (const int stretch = last->along - first->along; 2 * stretch >= 3 * clearance)
      total += stretch;
    first = last;
  }
  return total;
}

template <class Test>
bool mostly(const Track& track, Test test) {
  return 3 * std::ranges::count_if(track, test) >= 2 * std::ssize(track);
}

bool is_finer_than_pen(const Track& track, int pen) {
  return mostly(track, [&](const Observation& one) { return 5 * one.section.length() <= 3 * pen; });
}

bool is_lighter_than_pen(const Sheet& sheet, const Track& track, const Bitmap& strong) {
  return strong.height() > 0 && mostly(track, [&](const Observation& one) {
           const auto [row, column] =
               sheet.point(one.along, (one.section.begin + one.section.end) / 2);
           return !strong.at(row, column);
         });
}

// The shorter a line is, the more it must show that it is no headline, baseline or long stroke.
bool is_rule(const Sheet& sheet, const Track& track, const Bitmap& strong, const Sizes& sizes) {
  if (track.size() < 16) return false;
  const int length = track.back().along - track.front().along;
  const bool spans_sheet = length >= sheet.length() - 4 * sizes.step && length >= 30 * sizes.pen;
  if (length < sizes.shortest && !spans_sheet) return false;
  if (std::ssize(track) * sizes.step < length / 4) return false;
  const int unbroken = longest_stretch(track, flaw_gap);
  if (unbroken >= 4 * sizes.shortest) return true;
  const bool is_straight = wobble(track) < 0.4 + sizes.pen / 50.0;
  if (is_straight && spans_sheet && unbroken >= 2 * sizes.shortest) return true;
  const bool is_long = length >= 3 * sizes.shortest;
  if (!is_straight && !is_long) return false;
  if (length >= 2 * sizes.shortest && is_lighter_than_pen(sheet, track, strong)) return true;
  if (2 * unbroken >= 3 * sizes.shortest && is_finer_than_pen(track, sizes.pen)) return true;
  const int open = length_in_the_open(sheet, track, sizes);
  if (open > 0 && longest_stretch(track, dash_gap) >= 3 * sizes.shortest) return true;
  const bool is_whole = 5 * unbroken >= 4 * length;
  return open >= std::min(sizes.shortest, length) / (is_long || is_whole ? 2 : 1);
}

// Tries the thin sections on a few cuts across the sheet. A rule's bare parts are erased at once,
// so that it is not found again; `original` gets a copy of the ink before the first.
std::vector<Band> find_rules(Bitmap& ink, Direction direction, const Bitmap& strong,
                             const Sizes& sizes, Bitmap& original) {
  Sheet sheet(ink, direction);
  Tracker tracker(sheet, sizes.pen, sizes.shortest);
  std::vector<Band> rules;
  int spacing = std::min(sizes.shortest / 2, sheet.length() / 4);
  // Cuts in step with a dotted line could all fall between its dots.
  while (std::gcd(spacing, 2 * 3 * 5 * 7) > 1) ++spacing;
  // Where lines that were no rules cross the cuts, so that each is followed once.
  Bitmap rejected(sheet.length() / spacing + 1, sheet.breadth());
  for (int along = spacing / 2; along < sheet.length(); along += spacing) {
    for (int across = 0; across < sheet.breadth(); ++across) {
      if (!sheet.at(along, across)) continue;
      const Run section{across, across + sheet.count(along, across, 1, sheet.breadth())};
      across = section.end;
      if (section.length() > sizes.thickest ||
          rejected.at(along / spacing, (section.begin + section.end) / 2)) {
        continue;
      }
      const Track track = tracker.follow(along, section);
      if (!is_rule(sheet, track, strong, sizes)) {
        for (const Observation& one : track) {
          if (std::abs(one.along % spacing - spacing / 2) > sizes.step) continue;
          rejected.fill(one.along / spacing, one.section.begin, one.section.end);
        }
        continue;
      }
      if (original.height() == 0) original = ink;
      rules.push_back(erase_bare_rule(sheet, track));
    }
  }
  return rules;
}

}  // namespace

Bitmap erase_rules(Bitmap& ink, const Bitmap& strong) {
  const Sizes sizes(ink);
  Bitmap original;
  const auto horizontal = find_rules(ink, Direction::horizontal, strong, sizes, original);
  const auto vertical = find_rules(ink, Direction::vertical, strong, sizes, original);
  if (original.height() == 0) return original;

  const int pen = measure_pen(ink);  // The rules had a say in the first measure.
  Sheet horizontal_sheet(ink, Direction::horizontal), vertical_sheet(ink, Direction::vertical);
  for (const Band& rule : horizontal) mend_strokes(horizontal_sheet, rule, pen);
  for (const Band& rule : vertical) mend_strokes(vertical_sheet, rule, pen);
  ink &= original;  // Mending may not draw where there was no ink.
  original -= ink;
  return original;
}

}  // namespace hwfast::cleaning
