#include "handwriting/geometry/turn.hpp"

#include <algorithm>
#include <cmath>

namespace hwfast {
namespace {

// The limits below were tuned on the collections of benchmarks/turn.py.

// A glance is enough to see that most pages are upright. No page is turned on one.
constexpr int glance = 1000;
constexpr float fewest_letters = 20;
// The continuation of lines is about 0.05 across them, and from 0.2 to 1.2 along them.
constexpr float faint_lines = 0.12F, plain_lines = 0.3F, clearly = 1.5F;
// Log odds. A page whose lines run up and down is wrong as it lies, so less will do for that.
constexpr float upright_at_a_glance = 1.5F, needed_to_invert = 1.5F, needed_when_sideways = 0.4F;
// With so few letters, scores shrink by the root of two, as in the fit, and 1 more is needed.
constexpr float few_letters = 100;

using Scores = std::array<double, script_count>;

double log_sum_exp(const Scores& scores) {
  const double best = std::ranges::max(scores);
  double sum = 0;
  for (const double score : scores) sum += std::exp(score - best);
  return best + std::log(sum);
}

// The log odds that level writing is upright and not upside down, given scores to start from.
double upright_odds(const LineShapes& shapes, float letters, std::span<const Term> model,
                    Scores inverted = {}) {
  Scores upright{};
  const double trust = 1 / std::sqrt(1 + few_letters / letters);
  for (const Term& term : model) {
    const double score = trust * term.coefficient * shapes.measure(term.cue);
    upright[static_cast<int>(term.script)] += score;
    inverted[static_cast<int>(term.script)] += term.cue.is_odd() ? -score : score;
  }
  return log_sum_exp(upright) - log_sum_exp(inverted);
}

// The model knows three scripts, and another may look like one of them upside down. But most have
// a straight left margin and their dots above, so a page that lies so is harder to invert.
Scores doubts_of_inversion(const LineShapes& shapes) {
  // Most upside-down pages stay under these levels. The worths are log odds for each unit above.
  constexpr float inverted_alignment = -0.4F, alignment_worth = 5;
  constexpr float inverted_dots = 0.15F, dots_worth = 12;
  const float margin =
      alignment_worth * std::max(0.F, shapes.left_alignment() - inverted_alignment);
  const float dots =
      dots_worth * std::max(0.F, shapes.measure({Weight::dot_balance}) - inverted_dots);
  // Arabic has its margin on the right, and Bangla its dots below.
  Scores scores{};
  scores[static_cast<int>(Script::latin)] = -margin - dots;
  scores[static_cast<int>(Script::bangla)] = -margin;
  return scores;
}

// Clockwise, about the origin.
Contours quarter_turned(Contours contours) {
  for (Point& start : contours.starts) start = {start.column, -start.row};
  for (std::uint8_t& code : contours.codes) code = (code + 6) % 8;
  return contours;
}

}  // namespace

int find_turn(const Contours& contours, const SkewAndScale& geometry, std::span<const Term> model) {
  if (geometry.letters < fewest_letters) return 0;
  constexpr Cue continuation{Weight::continuation}, depth{Weight::depth};
  if (const LineShapes shapes(contours, geometry, glance);
      shapes.measure(continuation) > plain_lines &&
      upright_odds(shapes, geometry.letters, model) > upright_at_a_glance) {
    return 0;
  }

  const float caution = few_letters / geometry.letters;
  const LineShapes shapes(contours, geometry, LineShapes::enough);
  const float lines = shapes.measure(continuation);
  const double as_it_lies =
      upright_odds(shapes, geometry.letters, model, doubts_of_inversion(shapes));
  const bool is_inverted = lines > faint_lines && as_it_lies < -(needed_to_invert + caution);
  if (lines > plain_lines && !is_inverted) return 0;

  const Contours turned = quarter_turned(contours);
  const SkewAndScale turned_geometry = measure_skew_and_scale(turned);
  const LineShapes turned_shapes(turned, turned_geometry, LineShapes::enough);
  // Depth too, since the lines of a narrow column do not continue but are lines all the same.
  const float to_beat = std::max(clearly * lines, shapes.measure(depth)) + faint_lines;
  if (turned_shapes.measure(continuation) < to_beat) return is_inverted ? 180 : 0;
  const double odds = upright_odds(turned_shapes, turned_geometry.letters, model);
  // A narrow column passes for one line, and so needs more caution.
  if (std::abs(odds) < needed_when_sideways + 2 * caution) return 0;
  return odds > 0 ? 90 : 270;
}

}  // namespace hwfast
