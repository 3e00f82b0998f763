#include "handwriting/cleaning/print.hpp"

#include <bit>
#include <cmath>
#include <utility>
#include "handwriting/statistics.hpp"

namespace hwfast::cleaning {
namespace {

constexpr int least_type_height = 7;

struct Glyph {
  InkComponent* component;
  Box box;
  bool has_twin = false;
};

// Glyphs that follow one another along a line, from the left.
using Row = std::vector<const Glyph*>;

// Whether two components, laid centre on centre, differ only as two scans of one shape do.
bool are_twins(const InkComponent& a, const InkComponent& b, const Bitmap& ink) {
  const int down = static_cast<int>(std::lround(b.centre_row() - a.centre_row()));
  const int right = static_cast<int>(std::lround(b.centre_column() - a.centre_column()));
  const Box both{std::max(a.box.top, b.box.top - down), std::max(a.box.left, b.box.left - right),
                 std::min(a.box.bottom, b.box.bottom - down),
                 std::min(a.box.right, b.box.right - right)};
  std::int64_t shared = 0;
  for (int x = both.left; x < both.right; x += window_width) {
    for (int y = both.top; y < both.bottom; ++y) {
      shared +=
          std::popcount(window(ink, y, x, both.right) & bits_at(ink.row(y + down), x + right));
    }
  }
  const auto differing = static_cast<float>(a.area + b.area - 2 * shared);
  return differing <= std::min(0.4F * a.area, a.runs * std::max(1.F, a.box.height() / 30.F));
}

// Whether two components lie far apart amid as much ink, as when the same writing was pasted in
// twice.
bool may_be_copies(Box a, Box b, const Bitmap& ink) {
  const int reach = 3 * a.height();
  if (std::abs(a.top - b.top) + std::abs(a.left - b.left) < 6 * reach) return false;
  const auto ink_round = [&](Box box) {
    return count_ink(ink, {box.top, std::max(0, box.left - reach), box.bottom,
                           std::min(ink.width(), box.right + reach)});
  };
  const std::int64_t round_a = ink_round(a);
  return 30 * std::abs(round_a - ink_round(b)) <= round_a;
}

void find_twins(std::span<Glyph> glyphs, const Bitmap& ink) {
  std::vector<Glyph*> shapely;
  for (Glyph& glyph : glyphs) {
    // Any two plain strokes are alike, and a whole word is no letter.
    const int height = glyph.box.height();
    if (4 * glyph.component->runs >= 5 * height && glyph.box.width() <= 2 * height) {
      shapely.push_back(&glyph);
    }
  }
  std::ranges::sort(shapely, {},
                    [](const Glyph* one) { return std::pair(one->component->area, one); });
  constexpr int most_tried = 48;
  for (auto one = shapely.begin(); one < shapely.end(); ++one) {
    Glyph& a = **one;
    const int slack = 1 + a.box.height() / 40;
    for (auto other = one + 1; other < shapely.end() && other - one <= most_tried; ++other) {
      Glyph& b = **other;
      if (7 * b.component->area > 8 * a.component->area) break;
      if (!(a.has_twin && b.has_twin) && std::abs(a.box.height() - b.box.height()) <= slack &&
          std::abs(a.box.width() - b.box.width()) <= slack &&
          are_twins(*a.component, *b.component, ink) && !may_be_copies(a.box, b.box, ink)) {
        a.has_twin = b.has_twin = true;
      }
    }
  }
}

bool lies_after(Box last, Box next) {
  const auto [shorter, taller] = std::minmax({last.height(), next.height()});
  const int overlap = std::min(last.bottom, next.bottom) - std::max(last.top, next.top);
  return next.left - last.right <= 3 * taller && 2 * overlap >= shorter &&
         next.height() <= 5 * last.height() / 2;
}

// Punctuation, or a piece of a broken letter.
bool is_too_small_for(const Row& row, Box box) {
  const auto last_two = std::span(row).last(std::min<std::size_t>(2, row.size()));
  const int height = std::min(last_two.front()->box.height(), last_two.back()->box.height());
  return 20 * box.height() < 11 * height && box.left - row.back()->box.right < 2 * box.height();
}

// `glyphs` are in order from the left.
std::vector<Row> link_rows(std::span<const Glyph> glyphs, int height) {
  std::vector<Row> rows;
  std::vector<int> latest_row_at(height, -1);
  for (const Glyph& glyph : glyphs) {
    const Box box = glyph.box;
    auto chosen = static_cast<int>(rows.size());
    for (const int quarter : {1, 2, 3}) {
      const int row = latest_row_at[box.top + box.height() * quarter / 4];
      if (row >= 0 && lies_after(rows[row].back()->box, box)) chosen = std::min(chosen, row);
    }
    if (chosen == std::ssize(rows)) {
      rows.emplace_back();
    } else if (is_too_small_for(rows[chosen], box)) {
      continue;
    }
    rows[chosen].push_back(&glyph);
    std::fill_n(latest_row_at.begin() + box.top, box.height(), chosen);
  }
  return rows;
}

float centre_of(Box box) { return 0.5F * (box.left + box.right); }

float slope_of(const Row& row) {
  const std::size_t apart = std::min<std::size_t>(6, row.size() / 2);
  std::vector<float> slopes;
  for (std::size_t i = 0; i + apart < row.size(); ++i) {
    const Box from = row[i]->box, to = row[i + apart]->box;
    slopes.push_back((to.bottom - from.bottom) / std::max(1.F, centre_of(to) - centre_of(from)));
  }
  return median(slopes);
}

// The log of how much likelier a finding is in print than in a neat hand.
float evidence(bool found, float in_print, float in_hand) {
  return std::log(found ? in_print / in_hand : (1 - in_print) / (1 - in_hand));
}

float evidence_of_print(const Row& row, int index, float slope) {
  const Glyph& glyph = *row[index];
  const Box box = glyph.box;
  const float slack = 0.9F + box.height() / 32.F + std::abs(slope) * box.height() / 5;
  int level_bottoms = 0, level_tops = 0, neighbours = 0;
  for (int i = std::max(0, index - 3); i <= std::min<int>(row.size() - 1, index + 3); ++i) {
    if (i == index) continue;
    const Box other = row[i]->box;
    const float fall = slope * (centre_of(other) - centre_of(box));
    level_bottoms += std::abs(other.bottom - box.bottom - fall) <= slack;
    level_tops += std::abs(other.top - box.top - fall) <= slack;
    ++neighbours;
  }
  const bool on_baseline = 3 * level_bottoms >= 2 * neighbours;
  // The smaller the writing, the oftener it is level by chance.
  const float chance = std::clamp(4 * slack / box.height(), 0.2F, 0.7F);
  // Off the baseline a twin says little: the same writing may be on the sheet twice.
  return evidence(on_baseline, 0.85F, chance) + evidence(level_tops > 0, 0.9F, 0.5F + chance / 2) +
         evidence(glyph.has_twin, 0.6F, on_baseline ? 0.1F : 0.3F);
}

// The evidence that a page needs to hold any print, and that a label needs on such a page.
constexpr float proof = 22, hint = 2;

// A stretch of a row that looks printed. Handwriting may follow it on the same line.
struct Phrase {
  std::span<const Glyph* const> glyphs;
  float evidence;
  bool fills_row, heads_row;

  float count() const { return static_cast<float>(glyphs.size()); }
  float twin_share() const { return std::ranges::count_if(glyphs, &Glyph::has_twin) / count(); }

  // The neatest hand has lucky stretches, but they are short, and lie amid other writing.
  bool stands_out() const {
    return evidence >= proof || fills_row ||
           (heads_row && evidence >= 4 * hint && twin_share() >= 0.5F);
  }
  bool is_sure() const { return evidence >= count() && twin_share() >= 0.4F; }
};

void find_phrases(const Row& row, std::vector<Phrase>& phrases) {
  if (row.size() < 3) return;
  const float slope = slope_of(row);
  constexpr float most_setback = 7;
  int begin = 0, end = 0;
  float sum = 0, best = 0;
  for (int i = 0; i < std::ssize(row); ++i) {
    sum += evidence_of_print(row, i, slope);
    if (sum > best) best = sum, end = i + 1;
    if (sum > 0 && sum > best - most_setback && i + 1 < std::ssize(row)) continue;
    if (const int count = end - begin; count >= 2 && best >= std::max(hint, 0.5F * count)) {
      const Phrase phrase{.glyphs = std::span(row).subspan(begin, count),
                          .evidence = best,
                          .fills_row = count >= 0.65F * row.size(),
                          .heads_row = begin <= 1};
      if (phrase.stands_out()) phrases.push_back(phrase);
    }
    begin = end = i + 1;
    sum = best = 0;
  }
}

// The mean height of some glyphs, and the width of their strokes for that height.
struct Face {
  void add(const Phrase& phrase) {
    for (const Glyph* glyph : phrase.glyphs) {
      height_sum += glyph->box.height();
      run_sum += glyph->component->mean_run();
    }
    count += phrase.count();
  }

  float height() const { return height_sum / count; }
  float boldness() const { return run_sum / height_sum; }

  float height_sum = 0, run_sum = 0, count = 0;
};

// Capitals, figures and letters that run together have few twins, but the look of the page's type.
bool resembles(const Phrase& phrase, const Face& type) {
  Face face;
  face.add(phrase);
  return face.height() <= 2 * type.height() && face.boldness() >= 0.55F * type.boldness();
}

}  // namespace

void drop_print(std::span<InkComponent> components, const Bitmap& ink) {
  std::vector<Glyph> glyphs;
  for (InkComponent& component : components) {
    if (component.is_kept() && component.box.height() >= least_type_height)
      glyphs.push_back({&component, component.box});
  }
  std::ranges::sort(glyphs, {},
                    [](const Glyph& one) { return std::pair(one.box.left, one.component); });
  find_twins(glyphs, ink);
  const std::vector<Row> rows = link_rows(glyphs, ink.height());
  std::vector<Phrase> phrases;
  for (const Row& row : rows) find_phrases(row, phrases);
  float sure_evidence = 0;
  Face type;
  for (const Phrase& phrase : phrases) {
    if (!phrase.is_sure()) continue;
    sure_evidence += phrase.evidence;
    type.add(phrase);
  }
  if (sure_evidence < proof) return;

  Zone printed(ink, 4), near_print(ink, 8);
  const auto add_printed = [&](Box box) {
    printed.add(box, 5 * box.height() / 6, 3 * box.height());
  };
  for (const Phrase& phrase : phrases) {
    if (!phrase.is_sure() && !resembles(phrase, type)) continue;
    for (const Glyph* glyph : phrase.glyphs) {
      add_printed(glyph->box);
      near_print.add(glyph->box, 2 * glyph->box.height(), 12 * glyph->box.height());
    }
  }
  // The ends of lines, and the short last line of a paragraph, may be too ragged for a phrase.
  for (const Glyph& glyph : glyphs) {
    if (glyph.has_twin && near_print.meets(glyph.box)) add_printed(glyph.box);
  }
  for (InkComponent& component : components) {
    if (printed.holds(component.box)) component.drop(Reason::print);
  }
}

}  // namespace hwfast::cleaning
