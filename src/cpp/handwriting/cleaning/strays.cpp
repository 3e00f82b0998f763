#include "handwriting/cleaning/strays.hpp"

#include <span>
#include <utility>

#include "handwriting/cleaning/print.hpp"
#include "kernels/morphology.hpp"

namespace hwfast::cleaning {
namespace {

// No writing is smaller, even at 100 dpi.
constexpr int least_letter_extent = 8;

template <class Visit>
void for_each_run(const LabelledRuns& labelled, Visit visit) {
  const Runs& runs = labelled.runs;
  for (int y = 0; y < runs.height(); ++y) {
    for (int i = runs.row_starts[y]; i < runs.row_starts[y + 1]; ++i) {
      visit(y, runs.all[i], labelled.component[i]);
    }
  }
}

std::vector<Mark> measure_marks(const LabelledRuns& labelled) {
  std::vector<Mark> marks;
  marks.reserve(labelled.count);
  for (const Component& component : measure_components(labelled)) {
    marks.push_back({component});
  }
  for (const int mark : labelled.component) ++marks[mark].runs;
  return marks;
}

void note_firm_marks(std::span<Mark> marks, const LabelledRuns& labelled, const Bitmap& firm) {
  for_each_run(labelled, [&](int y, Run run, int mark) {
    // The start of a long run will do: its mark has other runs.
    marks[mark].is_firm |= window(firm, y, run.begin, run.end) != 0;
  });
}

// A border lies along a side of the scan. Writing that a crop has cut only crosses it.
void drop_borders(std::span<Mark> marks, const LabelledRuns& labelled, int width) {
  constexpr int least_extent = 300;
  const int height = labelled.runs.height();
  const auto may_be_border = [&](const Mark& mark) {
    const Box box = mark.box;
    return mark.extent() >= least_extent &&
           (box.top == 0 || box.left == 0 || box.bottom == height || box.right == width);
  };
  if (std::ranges::none_of(marks, may_be_border)) return;
  std::vector<int> contacts(marks.size());
  for_each_run(labelled, [&](int y, Run run, int mark) {
    contacts[mark] += y == 0 || y == height - 1 ? run.length() : run.begin == 0 || run.end == width;
  });
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (may_be_border(marks[i]) && contacts[i] >= std::max(least_extent, marks[i].extent()) / 3) {
      marks[i].is_kept = false;
    }
  }
}

// The page's edge, a fold or a cord: a single line down a good part of the scan.
void drop_creases(std::span<Mark> marks, int height) {
  for (Mark& mark : marks) {
    const int length = mark.box.height();
    if (length >= std::max(300, height / 4) && length >= 12 * mark.box.width()) {
      mark.is_kept = false;
    }
  }
}

// The median of a measure over the firm marks, in which neither specks nor blots count for much.
template <class Measure>
float usual(std::span<const Mark> marks, Measure measure) {
  std::vector<std::pair<float, std::int64_t>> weighted;
  std::int64_t total = 0;
  for (const Mark& mark : marks) {
    if (!mark.is_kept || !mark.is_firm || mark.extent() < least_letter_extent) continue;
    total += weighted.emplace_back(measure(mark), std::min(mark.area, 12 * mark.runs)).second;
  }
  std::ranges::sort(weighted);
  for (const auto& [value, weight] : weighted) {
    total -= 2 * weight;
    if (total <= 0) return value;
  }
  return 0;
}

// What the writing on this page is like.
struct Hand {
  explicit Hand(std::span<const Mark> marks)
      : run(usual(marks, [](const Mark& mark) { return mark.mean_run(); })),
        height(usual(marks, [](const Mark& mark) { return mark.box.height(); })) {}

  bool is_speck(const Mark& mark) const { return mark.area * 10 <= run * run; }

  bool may_be_dust(const Mark& mark) const { return mark.area * 3 <= run * run; }

  // More than a dot or one straight stroke, which dirt and the edges of the sheet leave too.
  bool has_shape(const Mark& mark) const {
    const int breadth = std::min(mark.box.height(), mark.box.width());
    return mark.is_firm && mark.extent() >= std::max<float>(least_letter_extent, 2 * run) &&
           breadth >= std::max(1.5F * run, mark.extent() / 12.F) && !is_solid(mark);
  }

  bool is_solid(const Mark& mark) const {
    return mark.runs < 1.1F * mark.box.height() && mark.mean_run() >= 2.5F * run;
  }

  bool is_blot(const Mark& mark) const {
    const int rows = mark.box.height(), columns = mark.box.width();
    const bool is_thick = mark.mean_run() >= 4 * run && mark.area >= 4 * run * columns;
    const bool is_dense = std::min(rows, columns) >= 3 * run && mark.extent() >= 2 * height &&
                          mark.area >= 0.7F * rows * columns;
    return is_thick || is_dense;
  }

  // One line, or little more, that is far taller or wider than a word; or a frame round the text.
  bool is_streak(const Mark& mark) const {
    const int rows = mark.box.height(), columns = mark.box.width();
    if (mark.extent() < 40 * run) return false;
    const float lines = mark.area / (run * (rows + columns));
    if (rows >= 12 * height && mark.area <= 0.015F * rows * columns) return true;
    if (rows >= 8 * height) return lines <= 2 || mark.runs <= 2.2F * rows;
    return columns >= 15 * height && lines <= 1;
  }

  float run, height;
};

// Faint marks are light dots where they are few, and show-through where they are many. In between
// are the hairlines of a nib, which start at a firm stroke.
void drop_faint(std::span<Mark> marks, const LabelledRuns& labelled, const Bitmap& firm,
                bool is_pale, const Hand& hand) {
  std::int64_t area = 0, faint_area = 0;
  for (const Mark& mark : marks) {
    area += mark.is_kept ? mark.area : 0;
    faint_area += mark.is_kept && !mark.is_firm ? mark.area : 0;
  }
  // A pale pen stands apart from the dirt, and draws strokes. The darkest of the dirt does neither.
  const bool is_blotchy = hand.height < 4.5F * hand.run;
  if (is_pale && faint_area > area / (is_blotchy ? 10 : 3)) {
    for (Mark& mark : marks) mark.is_kept = false;
    return;
  }
  if (40 * faint_area <= area) return;
  if (8 * faint_area <= area) {
    const int side = 2 * static_cast<int>(hand.run) + 1;
    note_firm_marks(marks, labelled, dilate(firm, side, side));
  }
  for (Mark& mark : marks) mark.is_kept &= mark.is_firm;
}

// Random dots, once they are dense enough to join up into shapes.
bool is_static(const Hand& hand, const Bitmap& ink, std::int64_t runs) {
  const std::int64_t pixels = std::int64_t{ink.height()} * ink.width();
  return hand.run < 2.5F && pixels > 50'000 && runs > pixels / 14;
}

bool is_near_a_side(Box box, const Bitmap& ink, const Hand& hand) {
  const auto is_outer = [](int doubled_centre, int size) {
    return std::min(doubled_centre, 2 * size - doubled_centre) < size / 15;
  };
  // A whole line may be written close under the top, so there the mark must be closer still.
  const bool at_an_end = std::min(box.top, ink.height() - box.bottom) < hand.height;
  return (at_an_end && is_outer(box.top + box.bottom, ink.height())) ||
         is_outer(box.left + box.right, ink.width());
}

// Marks with no shape are writing only near some that has one. So are those at the sides of a scan
// with borders, which leave scraps of any shape.
void drop_lone_marks(std::span<Mark> marks, const Bitmap& ink, const Hand& hand, bool has_borders) {
  const int reach = static_cast<int>(std::max(hand.height, 6 * hand.run));
  Zone near_writing(ink, std::max(8, reach / 3));
  int shaped = 0, far_dust = 0;
  for (const Mark& mark : marks) {
    if (!mark.is_kept || !hand.has_shape(mark)) continue;
    if (has_borders && is_near_a_side(mark.box, ink, hand)) continue;
    near_writing.add(mark.box, reach, 2 * reach);
    ++shaped;
  }
  for (Mark& mark : marks) {
    if (!mark.is_kept || near_writing.meets(mark.box)) continue;
    mark.is_kept = false;
    far_dust += hand.may_be_dust(mark);
  }
  // Dust that lies all over the margins lies between the letters too.
  const bool is_dusty = far_dust >= std::max(30, shaped / 4);
  for (Mark& mark : marks) {
    if (is_dusty ? hand.may_be_dust(mark) : hand.is_speck(mark)) mark.is_kept = false;
  }
}

}  // namespace

void erase_strays(Bitmap& ink, const Bitmap& firm, bool is_pale, Bitmap& removed) {
  const LabelledRuns labelled = label_runs(ink);
  std::vector<Mark> marks = measure_marks(labelled);
  if (firm.height() > 0) {
    note_firm_marks(marks, labelled, firm);
  } else {
    for (Mark& mark : marks) mark.is_firm = true;
  }
  drop_borders(marks, labelled, ink.width());
  drop_creases(marks, ink.height());
  const bool has_borders = !std::ranges::all_of(marks, &Mark::is_kept);
  drop_print(marks, ink);
  const Hand hand(marks);
  const bool is_noise = is_static(hand, ink, std::ssize(labelled.component));
  for (Mark& mark : marks) {
    if (is_noise || hand.is_blot(mark) || hand.is_streak(mark)) mark.is_kept = false;
  }
  drop_faint(marks, labelled, firm, is_pale, hand);
  drop_lone_marks(marks, ink, hand, has_borders);

  if (std::ranges::all_of(marks, &Mark::is_kept)) return;
  if (removed.height() == 0) removed = Bitmap(ink.height(), ink.width());
  for_each_run(labelled, [&](int y, Run run, int mark) {
    if (marks[mark].is_kept) return;
    ink.fill(y, run.begin, run.end, false);
    removed.fill(y, run.begin, run.end);
  });
}

}  // namespace hwfast::cleaning
