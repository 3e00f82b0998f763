#include "handwriting/cleaning/strays.hpp"

#include <span>
#include <utility>

#include "handwriting/cleaning/dot_grid.hpp"
#include "handwriting/cleaning/pictures.hpp"
#include "handwriting/cleaning/print.hpp"
#include "handwriting/cleaning/stamps.hpp"
#include "handwriting/traversal.hpp"
#include "kernels/morphology.hpp"

namespace hwfast::cleaning {
namespace {

// No writing is smaller, even at 100 dpi.
constexpr int least_letter_extent = 8;

std::vector<InkComponent> measure_ink_components(const LabelledRuns& labelled) {
  std::vector<InkComponent> components;
  components.reserve(labelled.count);
  for (const Component& measured : measure_components(labelled)) components.push_back({measured});
  for (const int label : labelled.component) ++components[label].runs;
  return components;
}

void note_strong_components(std::span<InkComponent> components, const LabelledRuns& labelled,
                            const Bitmap& strong) {
  for_each_run(labelled, [&](int y, Run run, int label) {
    // The start of a long run will do: its component has other runs.
    components[label].is_strong |= window(strong, y, run.begin, run.end) != 0;
  });
}

// A border lies along a side of the scan. Writing that a crop has cut only crosses it.
void drop_borders(std::span<InkComponent> components, const LabelledRuns& labelled, int width) {
  constexpr int least_extent = 300;
  const int height = labelled.runs.height();
  const auto may_be_border = [&](const InkComponent& component) {
    const Box box = component.box;
    return component.extent() >= least_extent &&
           (box.top == 0 || box.left == 0 || box.bottom == height || box.right == width);
  };
  if (std::ranges::none_of(components, may_be_border)) return;
  std::vector<int> contacts(components.size());
  for_each_run(labelled, [&](int y, Run run, int label) {
    contacts[label] +=
        y == 0 || y == height - 1 ? run.length() : run.begin == 0 || run.end == width;
  });
  for (std::size_t i = 0; i < components.size(); ++i) {
    if (may_be_border(components[i]) &&
        contacts[i] >= std::max(least_extent, components[i].extent()) / 3) {
      components[i].drop(Reason::border);
    }
  }
}

// The page's edge, a fold or a cord: a single line down a good part of the scan.
void drop_creases(std::span<InkComponent> components, int height) {
  for (InkComponent& component : components) {
    const int length = component.box.height();
    if (length >= std::max(300, height / 4) && length >= 12 * component.box.width()) {
      component.drop(Reason::border);
    }
  }
}

// Neither specks nor blots count for much.
std::int64_t stroke_weight(const InkComponent& component) {
  if (!component.is_firm() || component.extent() < least_letter_extent) return 0;
  return std::min(component.area, 12 * component.runs);
}

// What the writing on this page is like.
struct Hand {
  explicit Hand(std::span<const InkComponent> components)
      : run(usual(components, stroke_weight,
                  [](const InkComponent& component) { return component.mean_run(); })),
        height(usual(components, stroke_weight,
                     [](const InkComponent& component) { return component.box.height(); })) {}

  bool is_speck(const InkComponent& component) const { return component.area * 10 <= run * run; }

  bool may_be_dust(const InkComponent& component) const { return component.area * 3 <= run * run; }

  // More than a dot or one straight stroke, which dirt and the edges of the sheet leave too.
  bool has_shape(const InkComponent& component) const {
    const int breadth = std::min(component.box.height(), component.box.width());
    return component.is_strong &&
           component.extent() >= std::max<float>(least_letter_extent, 2 * run) &&
           breadth >= std::max(1.5F * run, component.extent() / 12.F) && !is_solid(component);
  }

  bool is_solid(const InkComponent& component) const {
    return component.runs < 1.1F * component.box.height() && component.mean_run() >= 2.5F * run;
  }

  bool is_blot(const InkComponent& component) const {
    const int rows = component.box.height(), columns = component.box.width();
    const bool is_thick = component.mean_run() >= 4 * run && component.area >= 4 * run * columns;
    const bool is_dense = std::min(rows, columns) >= 3 * run && component.extent() >= 2 * height &&
                          component.area >= 0.7F * rows * columns;
    return is_thick || is_dense;
  }

  // One line, or little more, that is far taller or wider than a word; or a frame round the text.
  bool is_streak(const InkComponent& component) const {
    const int rows = component.box.height(), columns = component.box.width();
    if (component.extent() < 40 * run) return false;
    const float lines = component.area / (run * (rows + columns));
    if (rows >= 12 * height && component.area <= 0.015F * rows * columns) return true;
    if (rows >= 8 * height) return lines <= 2 || component.runs <= 2.2F * rows;
    return columns >= 15 * height && lines <= 1;
  }

  float run, height;
};

// Weak components are light dots where they are few, and show-through where they are many. In
// between are the hairlines of a nib, which start at a strong stroke.
void drop_weak(std::span<InkComponent> components, const LabelledRuns& labelled,
               const Bitmap& strong, bool is_pale, const Hand& hand) {
  std::int64_t area = 0, weak_area = 0;
  for (const InkComponent& component : components) {
    area += component.is_kept() ? component.area : 0;
    weak_area += component.is_kept() && !component.is_strong ? component.area : 0;
  }
  // A pale pen stands apart from the dirt, and draws strokes. The darkest of the dirt does neither.
  const bool is_blotchy = hand.height < 4.5F * hand.run;
  if (is_pale && weak_area > area / (is_blotchy ? 10 : 3)) {
    for (InkComponent& component : components) component.drop(Reason::show_through);
    return;
  }
  if (40 * weak_area <= area) return;
  if (8 * weak_area <= area) {
    const int side = 2 * static_cast<int>(hand.run) + 1;
    note_strong_components(components, labelled, dilate(strong, side, side));
  }
  for (InkComponent& component : components) {
    if (!component.is_strong) component.drop(Reason::show_through);
  }
}

// Random dots, once they are dense enough to join up into shapes.
bool is_static(const InkComponents& page) {
  const std::int64_t pixels = std::int64_t{page.ink.height()} * page.ink.width();
  return pixels > 50'000 && std::ssize(page.labelled.component) > pixels / 14 &&
         Hand(page.all).run < 2.5F;
}

bool is_near_a_side(Box box, const Bitmap& ink, const Hand& hand) {
  const auto is_outer = [](int doubled_centre, int size) {
    return std::min(doubled_centre, 2 * size - doubled_centre) < size / 15;
  };
  // A whole line may be written close under the top, so there the component must be closer still.
  const bool at_an_end = std::min(box.top, ink.height() - box.bottom) < hand.height;
  return (at_an_end && is_outer(box.top + box.bottom, ink.height())) ||
         is_outer(box.left + box.right, ink.width());
}

// Components with no shape are writing only near some that has one. So are those at the sides of a
// scan with borders, which leave scraps of any shape.
void drop_lone_components(std::span<InkComponent> components, const Bitmap& ink, const Hand& hand,
                          bool has_borders) {
  const int reach = static_cast<int>(std::max(hand.height, 6 * hand.run));
  Zone near_writing(ink, std::max(8, reach / 3));
  int shaped = 0, far_dust = 0;
  for (const InkComponent& component : components) {
    if (!component.is_kept() || !hand.has_shape(component)) continue;
    if (has_borders && is_near_a_side(component.box, ink, hand)) continue;
    near_writing.add(component.box, reach, 2 * reach);
    ++shaped;
  }
  for (InkComponent& component : components) {
    if (!component.is_kept() || near_writing.meets(component.box)) continue;
    component.drop(Reason::speck);
    far_dust += hand.may_be_dust(component);
  }
  // Dust that lies all over the margins lies between the letters too.
  const bool is_dusty = far_dust >= std::max(30, shaped / 4);
  for (InkComponent& component : components) {
    if (is_dusty ? hand.may_be_dust(component) : hand.is_speck(component))
      component.drop(Reason::speck);
  }
}

}  // namespace

void erase_strays(CleanedPage& page, const Bitmap& strong, bool is_pale) {
  const Bitmap& ink = page.ink;
  LabelledRuns labelled = label_runs(ink);
  std::vector<InkComponent> components = measure_ink_components(labelled);
  if (erase_dot_grid(page, components)) {
    labelled = label_runs(ink);
    components = measure_ink_components(labelled);
  }
  if (strong.height() > 0) {
    note_strong_components(components, labelled, strong);
  } else {
    for (InkComponent& component : components) component.is_strong = true;
  }
  drop_borders(components, labelled, ink.width());
  drop_creases(components, ink.height());
  const bool has_borders = !std::ranges::all_of(components, &InkComponent::is_kept);
  const InkComponents all{ink, labelled, components};
  drop_print(all);
  if (is_static(all)) {
    for (InkComponent& component : components) component.drop(Reason::speck);
  }
  drop_stamps(all);
  if (drop_pictures(all)) drop_print(all, true);
  const Hand hand(components);
  for (InkComponent& component : components) {
    if (hand.is_blot(component)) component.drop(Reason::picture);
    if (hand.is_streak(component)) component.drop(Reason::border);
  }
  drop_weak(components, labelled, strong, is_pale, hand);
  drop_lone_components(components, ink, hand, has_borders);

  if (std::ranges::all_of(components, &InkComponent::is_kept)) return;
  for (const InkComponent& component : components) {
    if (component.dropped_as) page.left_out.push_back({component.box, *component.dropped_as});
  }
  for_each_run(labelled, [&](int y, Run run, int label) {
    if (!components[label].is_kept()) leave_out(page, y, run);
  });
}

}  // namespace hwfast::cleaning
