#include "handwriting/cleaning/pictures.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "handwriting/cleaning/patches.hpp"
#include "handwriting/cleaning/written_lines.hpp"
#include "handwriting/traversal.hpp"

namespace hwfast::cleaning {
namespace {

// All tuned on medieval pages, wills and cuttings of words, against photographs, maps and charts.

// In letter heights.
constexpr float tallest = 3.2F, longest = 12;
// A component with this share of its crossings in lines belongs to them.
constexpr float lined_share = 0.27F;
// Writing has more than this share of its ink in components that look like words.
constexpr float wordy_share = 0.6F;
// In widths of its strokes: a short word, and a short line.
constexpr float word_length = 40, line_length = 500;

bool is_oversize(const InkComponent& component, float size, bool is_sideways) {
  return component.height(is_sideways) > tallest * size || component.extent() > longest * size;
}

// Whether some square, four letters wide, is crowded with strokes that make no lines.
bool has_heap(const InkComponents& page, const LineStructure& lines) {
  constexpr float least_strokes = 14;
  const float per_side = 0.25F / lines.size();
  const auto square_of = [&](int pixel) { return static_cast<std::size_t>(pixel * per_side); };
  const std::size_t columns = square_of(page.ink.width()) + 1;
  std::vector<int> balance((square_of(page.ink.height()) + 1) * columns);
  for (const Crossing& one : lines.crossings()) {
    const auto [y, x] = lines.point_of(one);
    balance[square_of(y) * columns + square_of(x)] += one.is_in_line ? -3 : 1;
  }
  return std::ranges::max(balance) * lines.weight() >= least_strokes;
}

// Lines of strokes, and nothing large beside them: most pages are settled by this.
bool is_plain(const InkComponents& page, const LineStructure& lines) {
  constexpr float least_strokes = 50;  // Fewer may line up by chance.
  if (lines.share_in_clear_lines() < ample_share ||
      lines.weight() * lines.crossings().size() < least_strokes)
    return false;
  const std::vector<float> shares = lines.shares_in_lines(page);
  std::int64_t strokes_less_blobs = 0;
  for (const InkComponent& one : page.all) {
    if (!one.is_firm()) continue;
    if (shares[page.index(one)] < lined_share &&
        is_oversize(one, lines.size(), lines.is_sideways()))
      return false;
    const bool fills_box = 2 * one.area > std::int64_t{one.box.height()} * one.box.width();
    strokes_less_blobs += fills_box ? -one.area : one.area;
  }
  return strokes_less_blobs > 0 && !has_heap(page, lines);
}

// A component beside the page's writing.
enum class Role : std::uint8_t {
  writing,  // In a line, or a mark beside one.
  foreign,  // This hand did not write it.
  loose,    // Either: its neighbours tell.
  none,     // Weak, or dropped already.
};

// The ink of some components, by how it looks.
struct Tally {
  void add(const InkComponent& component, const Stroke& stroke, Role role) {
    area += component.area;
    foreign_area += role == Role::foreign ? component.area : 0;
    length += stroke.length;
    widths += stroke.length / stroke.width;
    scrawl += stroke.look == Look::tangle && stroke.is_even ? stroke.length : 0;
    by_look[static_cast<int>(stroke.look)] += stroke.length;
  }

  // By length, so that one blot does not outweigh a line.
  float share(Look look) const { return by_look[static_cast<int>(look)] / std::max(length, 1.F); }

  // Without sure lines to go by. The less there is, or the more of it lies in rows, the more doubt
  // it gets the benefit of.
  bool looks_written(bool is_in_rows) const {
    // Lines may be written so close that they are one tangle.
    if (share(Look::word) > 0.03F && share(Look::word) + scrawl / length > 0.9F) return true;
    if (widths > line_length && !is_in_rows) return share(Look::word) > wordy_share;
    return share(Look::word) > 0.1F && share(Look::word) + share(Look::dash) > 0.5F;
  }

  // Enough to be believed on a page that is otherwise a picture.
  bool is_surely_written() const {
    return share(Look::word) >= 0.8F && widths >= word_length && foreign_area < 0.2F * area;
  }

  float area = 0, foreign_area = 0;
  // Of the strokes: in pixels, and in their own widths.
  float length = 0, widths = 0;
  float scrawl = 0;  // The length of the tangles that a pen may have made.
  std::array<float, look_count> by_look{};
};

std::vector<Role> assign_roles(const InkComponents& page, const LineStructure& lines,
                               std::span<const Stroke> strokes, int size) {
  const std::vector<float> shares = lines.shares_in_lines(page);
  Zone near_lines(page.ink, size / 3);
  for (const Crossing& one : lines.crossings()) {
    if (!one.is_in_line || shares[one.component] < lined_share) continue;
    const auto [y, x] = lines.point_of(one);
    near_lines.add({y, x, y, x}, 7 * size / 10, 7 * size / 10);
  }
  const auto role_of = [&](const InkComponent& one) {
    const Look look = strokes[page.index(one)].look;
    const bool is_lined = shares[page.index(one)] >= lined_share;
    if (!one.is_firm()) return Role::none;
    if (look == Look::blot && one.height(lines.is_sideways()) > 2 * size) return Role::foreign;
    // A capital is no picture, and nor are lines that touch or a word with too much ink.
    if (look == Look::blot || look == Look::curve || look == Look::tangle ||
        is_oversize(one, look == Look::word ? 1.3F * size : size, lines.is_sideways())) {
      return is_lined ? Role::writing : Role::foreign;
    }
    return is_lined || near_lines.holds(one.box) ? Role::writing : Role::loose;
  };
  std::vector<Role> roles(page.all.size());
  std::ranges::transform(page.all, roles.begin(), role_of);
  return roles;
}

// Loose components are writing where the words round them outweigh what is foreign: a frame or a
// bracket does not take the words beside it along.
void settle_by_neighbours(const InkComponents& page, std::span<const Stroke> strokes, int grain,
                          std::span<Role> roles) {
  constexpr int reach = 2;
  const int rows = page.ink.height() / grain + 1, columns = page.ink.width() / grain + 1;
  std::vector<float> votes(static_cast<std::size_t>(rows) * columns);
  const ImageView<float> cells{votes.data(), rows, columns, columns};
  for_each_run(page.labelled, [&](int y, Run run, int label) {
    const bool is_word = roles[label] == Role::loose && strokes[label].look == Look::word;
    const int vote = (is_word || roles[label] == Role::writing) - (roles[label] == Role::foreign);
    for (int x = run.begin; x < run.end; x += grain) {
      cells.row(y / grain)[x / grain] += vote * std::min(grain, run.end - x);
    }
  });
  for (const InkComponent& one : page.all) {
    if (roles[page.index(one)] != Role::loose) continue;
    const int left = std::max(0, one.box.left / grain - reach),
              right = std::min(columns, one.box.right / grain + reach + 1);
    float sum = 0;
    for (int y = std::max(0, one.box.top / grain - reach);
         y < std::min(rows, one.box.bottom / grain + reach + 1); ++y) {
      sum = std::accumulate(cells.row(y) + left, cells.row(y) + right, sum);
    }
    if (sum > 0) roles[page.index(one)] = Role::writing;
  }
}

// What is not known to be writing, in groups that lie together.
struct Regions {
  Regions(const InkComponents& page, std::span<const Stroke> strokes, int grain,
          std::span<const Role> roles)
      : of_component(page.all.size()) {
    Patches patches(page.ink, grain);
    std::vector<Point> pixels(page.all.size());
    for_each_run(page.labelled, [&](int y, Run run, int label) {
      if (!is_in_doubt(roles[label])) return;
      patches.add(y, run);
      pixels[label] = {y, run.begin};
    });
    tallies.resize(patches.label());
    for (std::size_t i = 0; i < roles.size(); ++i) {
      if (!is_in_doubt(roles[i])) continue;
      of_component[i] = patches.at(pixels[i]);
      tallies[of_component[i]].add(page.all[i], strokes[i], roles[i]);
    }
  }

  static bool is_in_doubt(Role role) { return role == Role::foreign || role == Role::loose; }

  std::vector<int> of_component;
  std::vector<Tally> tallies;
};

}  // namespace

bool drop_pictures(const InkComponents& page) {
  if (page.is_cutting()) return false;
  LineStructure lines(page, letter_height(page, false), false);
  lines.find_lines(0);
  if (is_plain(page, lines)) return false;
  lines = search_lines(page, std::move(lines));
  if (is_plain(page, lines)) return false;

  const std::vector<Stroke> strokes = measure_strokes(page, lines.shares_in_lines(page));
  const bool has_lines = confirm_lines(lines, page, strokes);
  const int size = std::max(lines.size(), letter_height(page, lines.is_sideways()));
  std::vector<Role> roles = assign_roles(page, lines, strokes, size);
  Tally whole;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (roles[i] != Role::none) whole.add(page.all[i], strokes[i], roles[i]);
  }
  // A tick or two are too little to be a picture, as they are too little to judge.
  if (whole.widths < word_length / 2 ||
      (!has_lines && whole.looks_written(lines.share_in_clear_lines() >= ample_share / 2)))
    return false;

  const int grain = 4 * size / 5;
  const Regions regions(page, strokes, grain, roles);
  const auto is_foreign = [&](const Tally& region) {
    const float letters = region.area / size / size;
    return (region.foreign_area > 0.3F * region.area && letters > 0.7F) ||
           (region.share(Look::word) < 0.5F && letters > 0.3F);
  };
  float foreign = 0, wordy = 0;
  for (const Tally& region : regions.tallies) {
    foreign += is_foreign(region) ? region.length / whole.length : 0;
    wordy += region.share(Look::word) > wordy_share ? region.length / whole.length : 0;
  }
  // A picture sheds scraps of all shapes, so where it fills the page the burden of proof turns.
  const bool is_picture =
      has_lines ? foreign > 0.7F && whole.share(Look::word) < 0.35F : wordy < 0.3F;
  if (!is_picture) settle_by_neighbours(page, strokes, grain, roles);
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const Tally& region = regions.tallies[regions.of_component[i]];
    if (Regions::is_in_doubt(roles[i]) &&
        (is_picture ? !region.is_surely_written() : is_foreign(region))) {
      page.all[i].drop(Reason::picture);
    }
  }
  return is_picture || foreign > 0.5F;
}

}  // namespace hwfast::cleaning
