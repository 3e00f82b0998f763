#include "handwriting/cleaning/track.hpp"

#include <algorithm>
#include <cmath>

namespace hwfast::cleaning {
namespace {

// A line earns credit where it is seen and pays where it is not. It ends when it has none left.
constexpr float first_credit = 1.3F, seen_reward = 1, gap_cost = 0.45F, covered_cost = 0.2F;
constexpr float credit_to_go_on = 12;

// Variances: of a measured middle, of the slope at first, and of its drift over a pixel.
constexpr float middle_noise = 0.15F, first_slope_variance = 0.04F, slope_drift = 3e-7F;

bool is_clear_beside(const Sheet& sheet, int along, Run section) {
  return !sheet.at(along, section.begin - 2) && !sheet.at(along, section.end + 1);
}

}  // namespace

// A Kalman filter over the line's middle and slope.
struct Tracker::State {
  int along;
  float middle, thickness;
  // Of its edges: a pixel, or more in an enlarged scan. Variances are in this unit.
  float roughness;
  float slope = 0;
  float middle_variance = middle_noise, covariance = 0, slope_variance = first_slope_variance;
  float credit = first_credit;

  void move(int step) {
    along += step;
    middle += slope * step;
    middle_variance += step * (2 * covariance + step * slope_variance);
    covariance += step * slope_variance;
    slope_variance += slope_drift * std::abs(step);
  }

  float leeway() const {
    return roughness * std::min(0.7F + thickness / 12 + 1.5F * std::sqrt(middle_variance), 4.F);
  }
  float thickness_leeway() const { return 1.2F + thickness / 6; }

  void correct(Run section) {
    const float innovation = middle_of(section) - middle,
                precision = 1 / (middle_variance + middle_noise);
    middle += middle_variance * precision * innovation;
    slope += covariance * precision * innovation;
    slope_variance -= covariance * covariance * precision;
    covariance *= middle_noise * precision;
    middle_variance *= middle_noise * precision;
    thickness += (section.length() - thickness) / 16;
  }
};

Tracker::Tracker(const Sheet& sheet, int pen, int longest_gap)
    : sheet_(sheet),
      pen_(pen),
      step_(step_for(pen)),
      most_credit_(std::max(credit_to_go_on, gap_cost * longest_gap / step_)),
      steps_left_(std::int64_t{sheet.length()} * sheet.breadth() / 8 + 10'000) {}

// Returns the state at the end of the line: the last observation that it reached in good credit.
// Later ones are strokes that happen to lie in its way.
Tracker::State Tracker::advance(State state, int step, Track* track, float enough_credit) {
  State end = state;
  std::size_t observations_to_end = 0;
  int seen_in_a_row = 0, missed_in_a_row = 0, gap = 0;
  while (state.credit > 0 && state.credit < enough_credit && --steps_left_ > 0) {
    state.move(step);
    if (state.along < 0 || state.along >= sheet_.length()) break;
    const float leeway = state.leeway(), thickest = state.thickness + state.thickness_leeway();
    const auto look = [&](int along) {
      return sheet_.section(along, static_cast<int>(state.middle), static_cast<int>(leeway),
                            static_cast<int>(thickest));
    };
    int along = state.along;
    Run section = look(along);
    // The step may have passed over a dot.
    if (section.length() == 0)
      section = look(along = std::clamp(along - step / 2, 0, sheet_.length() - 1));
    const bool is_bare = section.length() > 0 &&
                         std::abs(section.length() - state.thickness) <= state.thickness_leeway() &&
                         std::abs(middle_of(section) - state.middle) <= leeway &&
                         is_clear_beside(sheet_, along, section);
    if (!is_bare) {
      const bool is_covered = section.begin < state.middle && state.middle < section.end;
      state.credit -= is_covered ? covered_cost : gap_cost;
      missed_in_a_row = section.length() == 0 ? missed_in_a_row + 1 : 0;
      gap = std::max(gap, missed_in_a_row);
      seen_in_a_row = 0;
      continue;
    }
    state.correct(section);
    state.credit = std::min(state.credit + seen_reward, most_credit_);
    if (track != nullptr) track->push_back({along, section, gap});
    gap = missed_in_a_row = 0;
    if (++seen_in_a_row >= 8 || state.credit >= end.credit - 2) {
      end = state;
      observations_to_end = track != nullptr ? track->size() : 0;
    }
  }
  if (track != nullptr) track->resize(observations_to_end);
  return end;
}

Track Tracker::follow(int along, Run section) {
  const auto thickness = static_cast<float>(section.length());
  const float roughness = std::max(1.F, std::min(pen_ / 5.F, thickness / 3));
  const State start{along, middle_of(section), thickness, roughness};
  const State ahead = advance(start, step_, nullptr, most_credit_);
  if (ahead.credit < credit_to_go_on) return {};
  // Only now are slope and thickness known, so the line is walked back to its start, and recorded.
  State behind = advance(ahead, -step_, nullptr);
  behind.move(-step_);
  Track track;
  advance(behind, step_, &track);
  return track;
}

}  // namespace hwfast::cleaning
