#include "handwriting/clean_print.hpp"

#include <bit>
#include <cmath>
#include <utility>

namespace hwfast::cleaning {
namespace {

constexpr int least_type_height = 7;

struct Glyph {
  Mark* mark;
  Box box;
  bool has_twin = false;
};

// Glyphs that follow one another along a line, from the left.
using Row = std::vector<const Glyph*>;

// Whether two marks, laid centre on centre, differ only as two scans of one shape do.
bool are_twins(const Mark& a, const Mark& b, const Bitmap& ink) {
  const int down = static_cast<int>(std::lround(b.centre_row() - a.centre_row()));
  const int right = static_cast<int>(std::lround(b.centre_column() - a.centre_column()));
  const Box both{std::max(a.box.top, b.box.top - down), std::max(a.box.left, b.box.left - right),
                 std::min(a.box.bottom, b.box.bottom - down),
                 std::min(a.box.right, b.box.right - right)};
  std::int64_t shared = 0;
  constexpr int chunk = 56;
  for (int x = both.left; x < both.right; x += chunk) {
    const Word inside = (Word{1} << std::min(chunk, both.right - x)) - 1;
    for (int y = both.top; y < both.bottom; ++y) {
      shared += std::popcount(bits_at(ink.row(y), x) & bits_at(ink.row(y + down), x + right) & inside);
    }
  }
  const auto differing = static_cast<float>(a.area + b.area - 2 * shared);
  return differing <= std::min(0.4F * a.area, a.runs * std::max(1.F, a.box.height() / 30.F));
}

void find_twins(std::span<Glyph> glyphs, const Bitmap& ink) {
  std::vector<Glyph*> shapely;
  for (Glyph& glyph : glyphs) {
    // Any two plain strokes are alike.
    if (4 * glyph.mark->runs >= 5 * glyph.box.height()) shapely.push_back(&glyph);
  }
  std::ranges::sort(shapely, {}, [](const Glyph* one) { return std::pair(one->mark->area, one); });
  constexpr int most_tried = 48;
  for (auto one = shapely.begin(); one < shapely.end(); ++one) {
    Glyph& a = **one;
    const int slack = 1 + a.box.height() / 40;
    for (auto other = one + 1; other < shapely.end() && other - one <= most_tried; ++other) {
      Glyph& b = **other;
      if (7 * b.mark->area > 8 * a.mark->area) break;
      if (!(a.has_twin && b.has_twin) && std::abs(a.box.height() - b.box.height()) <= slack &&
          std::abs(a.box.width() - b.box.width()) <= slack && are_twins(*a.mark, *b.mark, ink)) {
        a.has_twin = b.has_twin = true;
      }
    }
  }
}

bool may_follow(Box last, Box next) {
  const auto [shorter, taller] = std::minmax({last.height(), next.height()});
  const int overlap = std::min(last.bottom, next.bottom) - std::max(last.top, next.top);
  return next.left - last.right <= 2 * taller && 2 * overlap >= shorter &&
         2 * taller <= 5 * shorter;
}

// `glyphs` are in order from the left.
std::vector<Row> link_rows(std::span<const Glyph> glyphs, int height) {
  std::vector<Row> rows;
  std::vector<int> latest_row_at(height, -1);
  for (const Glyph& glyph : glyphs) {
    const Box box = glyph.box;
    auto chosen = static_cast<int>(rows.size());
    for (const int quarter : {1, 3, 2}) {
      const int row = latest_row_at[box.top + box.height() * quarter / 4];
      if (row >= 0 && may_follow(rows[row].back()->box, box)) chosen = std::min(chosen, row);
    }
    if (chosen == std::ssize(rows)) rows.emplace_back();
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
  const auto middle = slopes.begin() + std::ssize(slopes) / 2;
  std::ranges::nth_element(slopes, middle);
  return *middle;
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
  const float chance = std::clamp(5 * slack / box.height(), 0.2F, 0.7F);
  return evidence(on_baseline, 0.85F, chance) + evidence(level_tops > 0, 0.9F, 0.5F + chance / 2) +
         evidence(glyph.has_twin, 0.6F, 0.1F);
}

// A stretch of a row that looks printed. Handwriting may follow it on the same line.
struct Phrase {
  std::span<const Glyph* const> glyphs;
  float evidence;
};

// The evidence that a page needs to hold any print, and that a label needs on such a page.
constexpr float proof = 22, hint = 3;

// A neat hand has lucky stretches too, but they are thin on evidence or lie amid other writing.
bool is_credible(const Phrase& phrase, const Row& row) {
  const auto count = static_cast<float>(phrase.glyphs.size());
  if (phrase.evidence < std::max(hint, 0.7F * count) || count < 3) return false;
  const bool heads_row = phrase.glyphs.data() <= row.data() + 1;
  const auto twins = std::ranges::count_if(phrase.glyphs, &Glyph::has_twin);
  return phrase.evidence >= proof || count >= 0.7F * row.size() ||
         (heads_row && 2 * twins >= count && phrase.evidence >= 2 * hint);
}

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
    if (best > 0) {
      const Phrase phrase{std::span(row).subspan(begin, end - begin), best};
      if (is_credible(phrase, row)) phrases.push_back(phrase);
    }
    begin = i + 1;
    sum = best = 0;
  }
}

}  // namespace

void drop_print(std::span<Mark> marks, const Bitmap& ink) {
  std::vector<Glyph> glyphs;
  for (Mark& mark : marks) {
    if (mark.is_kept && mark.box.height() >= least_type_height) glyphs.push_back({&mark, mark.box});
  }
  std::ranges::sort(glyphs, {}, [](const Glyph& one) { return std::pair(one.box.left, one.mark); });
  find_twins(glyphs, ink);
  const std::vector<Row> rows = link_rows(glyphs, ink.height());
  std::vector<Phrase> phrases;
  for (const Row& row : rows) find_phrases(row, phrases);
  float evidence_on_page = 0;
  for (const Phrase& phrase : phrases) evidence_on_page += phrase.evidence;
  if (evidence_on_page < proof) return;

  Zone printed(ink, 4);
  for (const Phrase& phrase : phrases) {
    for (const Glyph* glyph : phrase.glyphs) {
      const int height = glyph->box.height();
      printed.add(glyph->box, 2 * height / 3, 5 * height / 2);
    }
  }
  for (Mark& mark : marks) {
    if (printed.holds(mark.box)) mark.is_kept = false;
  }
}

}  // namespace hwfast::cleaning
