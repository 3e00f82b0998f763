#include "handwriting/cleaning/print.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <utility>
#include "handwriting/statistics.hpp"

namespace hwfast::cleaning {
namespace {

constexpr int least_type_height = 7;

struct Glyph {
  InkComponent* component;
  // As it would be if the page were turned to make the type upright.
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

void find_twins(std::span<Glyph> glyphs, const Bitmap& ink, bool is_sideways) {
  std::vector<Glyph*> shapely;
  for (Glyph& glyph : glyphs) {
    // Any two plain strokes are alike, and a whole word is no letter.
    const int height = glyph.box.height();
    const bool is_plain = is_sideways ? glyph.component->area > 0.7F * height * glyph.box.width() ||
                                            3 * glyph.box.width() < height
                                      : 4 * glyph.component->runs < 5 * height;
    if (!is_plain && glyph.box.width() <= 2 * height) shapely.push_back(&glyph);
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
          are_twins(*a.component, *b.component, ink) &&
          !may_be_copies(a.component->box, b.component->box, ink)) {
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
  void add(std::span<const Glyph* const> glyphs) {
    for (const Glyph* glyph : glyphs) {
      height_sum += glyph->box.height();
      run_sum += glyph->component->mean_run();
    }
    count += glyphs.size();
  }

  float height() const { return height_sum / count; }
  float boldness() const { return run_sum / height_sum; }

  // Larger and bolder than a neat hand is.
  bool is_display() const { return height() >= 50 && boldness() >= 0.16F; }

  bool matches(const Face& other) const {
    constexpr float slack = 0.25F;
    return other.count > 0 && std::abs(height() / other.height() - 1) < slack &&
           std::abs(boldness() / other.boldness() - 1) < slack;
  }

  float height_sum = 0, run_sum = 0, count = 0;
};

// Capitals, figures and letters that run together have few twins, but the look of the page's type.
bool resembles(const Phrase& phrase, const Face& type) {
  Face face;
  face.add(phrase.glyphs);
  return face.height() <= 2 * type.height() && face.boldness() >= 0.55F * type.boldness();
}

// Titles are too short to repeat many letters, but so large that chance seldom makes them level.
// Each top and bottom is set against those of its neighbours, so upside down is the same.
float evidence_of_title(const Row& row, int height, float slope) {
  constexpr int reach = 6;
  // Descenders, capitals and stops make this share of a title's edges as uneven as a hand's.
  constexpr float uneven = 0.4F;
  const float slack = 1 + height / 80.F + std::abs(slope) * height / 5;
  const float chance = std::min(6 * slack / height, 0.9F);
  float sum = 0;
  for (int i = 0; i < std::ssize(row); ++i) {
    const int first = std::max(0, i - reach), last = std::min<int>(row.size() - 1, i + reach);
    for (const auto side : {&Box::top, &Box::bottom}) {
      float level = 0;
      for (int other = first; other <= last; ++other) {
        const float fall = slope * (centre_of(row[other]->box) - centre_of(row[i]->box));
        level += other != i && std::abs(row[other]->box.*side - row[i]->box.*side - fall) <= slack;
      }
      sum += std::log(uneven + (1 - uneven) * level / (last - first) / chance);
    }
    // Two small letters of one hand are often alike.
    sum += row[i]->has_twin * std::min(2.F, height / 20.F);
  }
  return sum;
}

float evidence_of_title(const Row& row, int height) {
  const float slope = slope_of(row);
  float best = evidence_of_title(row, height, 0);
  for (int step = -3; step <= 3; ++step) {
    best = std::max(best, evidence_of_title(row, height, slope + 0.004F * step));
  }
  return best;
}

// The evidence that a row needs: alone, beside other print, on a chart, and in the page's own type.
// Tuned on titles in 40 fonts against the rows of 310 IAM pages, of which two reach the first.
constexpr float title_proof = 16, title_hint = 8, label_hint = 5, remnant_hint = 1;
constexpr float display_evidence = 6;
// A page with more glyphs than this has a body of writing, or of print.
constexpr int few_glyphs = 100;

// Running text in type, and the face of the part of it that is sure.
struct Text {
  Row glyphs;
  Face face;
};

// The page's components as rows of type, once it is given some quarter turns.
class Reading {
 public:
  Reading(const InkComponents& page, int quarters)
      : page_(page),
        quarters_(quarters),
        height_(quarters % 2 == 0 ? page.ink.height() : page.ink.width()),
        width_(quarters % 2 == 0 ? page.ink.width() : page.ink.height()) {
    for (InkComponent& component : page.all) {
      const Box box = turned(component.box);
      if (component.is_kept() && box.height() >= least_type_height)
        glyphs_.push_back({&component, box});
    }
    std::ranges::sort(glyphs_, {},
                      [](const Glyph& one) { return std::pair(one.box.left, one.component); });
    find_twins(glyphs_, page.ink, quarters % 2 == 1);
    rows_ = link_rows(glyphs_, height_);
  }
  Reading(const Reading&) = delete;

  bool has_few_glyphs() const { return glyphs_.size() <= few_glyphs; }
  // Letters have twins whichever way they lie. Upright text has more glyphs than twins.
  bool may_be_turned(const Text& text) const {
    return twins() >= std::max({std::size_t{4}, glyphs_.size() / 8, text.glyphs.size()});
  }

  Text find_text() const;
  // With the punctuation. Tells whether there was any.
  bool drop(std::span<const Glyph* const> type) const;
  // Rows in the face of the page's `text` need little evidence: they are what is left of its lines.
  bool drop_titles(float needed, const Face& text = {}) const;

 private:
  std::size_t twins() const { return std::ranges::count_if(glyphs_, &Glyph::has_twin); }

  Box turned(Box box) const {
    int height = page_.ink.height(), width = page_.ink.width();
    for (int i = 0; i < quarters_; ++i, std::swap(height, width)) {
      box = {box.left, height - box.bottom, box.right, height - box.top};
    }
    return box;
  }

  const InkComponents& page_;
  int quarters_, height_, width_;
  std::vector<Glyph> glyphs_;
  std::vector<Row> rows_;
};

Text Reading::find_text() const {
  std::vector<Phrase> phrases;
  for (const Row& row : rows_) find_phrases(row, phrases);
  float sure_evidence = 0;
  Face type;
  for (const Phrase& phrase : phrases) {
    if (!phrase.is_sure()) continue;
    sure_evidence += phrase.evidence;
    type.add(phrase.glyphs);
  }
  if (sure_evidence < proof) return {};
  // A page is read turned for the sake of its twins, so the type must account for them.
  if (quarters_ > 0 && 4 * type.count < twins()) return {};
  // Type is sure in most of its lines, and a calligrapher in a few.
  float in_like_lines = 0;
  for (const Row& row : rows_) {
    Face face;
    face.add(row);
    if (row.size() >= 20 && face.matches(type)) in_like_lines += face.count;
  }
  if (15 * type.count < in_like_lines) return {};
  Row printed;
  for (const Phrase& phrase : phrases) {
    if (phrase.is_sure() || resembles(phrase, type))
      printed.insert(printed.end(), phrase.glyphs.begin(), phrase.glyphs.end());
  }
  return {printed, type};
}

bool Reading::drop_titles(float needed, const Face& text) const {
  std::vector<int> heights;
  std::vector<float> runs;
  for (const Glyph& glyph : glyphs_) {
    if (!glyph.component->is_firm()) continue;
    heights.push_back(glyph.box.height());
    runs.push_back(glyph.component->mean_run());
  }
  // Among many rows of a neat hand some are level by luck, so there a title must be large or bold.
  const bool has_body = heights.size() > few_glyphs;
  const float least_height = has_body ? 1.75F * median(heights) : 0,
              least_run = has_body ? 1.75F * median(runs) : 0;
  Row printed;
  for (const Row& row : rows_) {
    heights.clear();
    for (const auto* glyph : row) {
      if (glyph->component->is_firm() &&
          (glyph->box.height() >= least_height || glyph->component->mean_run() >= least_run)) {
        heights.push_back(glyph->box.height());
      }
    }
    if (row.size() < 3 || 2 * heights.size() <= row.size()) continue;
    Face face;
    face.add(row);
    const float evidence =
        evidence_of_title(row, median(heights)) + (face.is_display() ? display_evidence : 0);
    if (evidence >= (face.matches(text) ? remnant_hint : needed)) {
      printed.insert(printed.end(), row.begin(), row.end());
    }
  }
  return drop(printed);
}

bool Reading::drop(std::span<const Glyph* const> type) const {
  if (type.empty()) return false;
  Zone printed(height_, width_, 4), near_print(height_, width_, 8);
  const auto add_printed = [&](Box box) {
    printed.add(box, 5 * box.height() / 6, 3 * box.height());
  };
  for (const Glyph* glyph : type) {
    add_printed(glyph->box);
    near_print.add(glyph->box, 2 * glyph->box.height(), 12 * glyph->box.height());
  }
  // The ends of lines, and the short last line of a paragraph, may be too ragged for a phrase.
  for (const Glyph& glyph : glyphs_) {
    if (glyph.has_twin && near_print.meets(glyph.box)) add_printed(glyph.box);
  }
  for (InkComponent& component : page_.all) {
    if (printed.holds(turned(component.box))) component.drop(Reason::print);
  }
  return true;
}

// Gives the face of the text along the rows and down the columns; one of them at most has any.
std::array<Face, 2> drop_text(const InkComponents& page, const Reading& upright) {
  const Text text = upright.find_text();
  if (page.is_cutting() || !upright.may_be_turned(text)) {
    upright.drop(text.glyphs);
    return {text.face, Face()};
  }
  // Typewriting stands in columns too, so all ways are read before anything is dropped.
  const Reading right(page, 1), inverted(page, 2), left(page, 3);
  const std::array readings{&upright, &right, &inverted, &left};
  const std::array texts{text, right.find_text(), inverted.find_text(), left.find_text()};
  const auto best =
      std::ranges::max_element(texts, {}, [](const Text& one) { return one.face.count; }) -
      texts.begin();
  for (const auto quarters : {best, best ^ 2}) readings[quarters]->drop(texts[quarters].glyphs);
  std::array<Face, 2> faces;
  faces[best % 2] = texts[best].face;
  return faces;
}

}  // namespace

void drop_print(const InkComponents& page, bool has_pictures) {
  const Reading upright(page, 0);
  const std::array<Face, 2> text = drop_text(page, upright);
  if (page.is_cutting()) return;
  const bool has_print = has_pictures || text[0].count + text[1].count > 0 ||
                         upright.drop_titles(title_proof) ||
                         (upright.has_few_glyphs() && Reading(page, 1).drop_titles(title_proof));
  if (!has_print) return;
  for (const int quarters : {0, 1}) {
    Reading(page, quarters).drop_titles(has_pictures ? label_hint : title_hint, text[quarters]);
  }
}

}  // namespace hwfast::cleaning
