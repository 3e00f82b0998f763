// Follows a thin, nearly straight line through gaps and through the strokes that cross it.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "handwriting/cleaning/sheet.hpp"

namespace hwfast::cleaning {

// A place where the line was seen bare: with paper on both sides.
struct Observation {
  int along;
  Run section;
  int gap;  // For how many steps in a row the line was missing since the last observation.
};

// Observations in rising order.
using Track = std::vector<Observation>;

class Tracker {
 public:
  // A line that has proved itself may go missing for `longest_gap` pixels.
  Tracker(const Sheet& sheet, int pen, int longest_gap);

  static int step_for(int pen) { return std::max(3, pen); }

  // The line through a section. Empty if it soon bends or ends, as a pen stroke does.
  Track follow(int along, Run section);

 private:
  struct State;
  State advance(State state, int step, Track* track, float enough_credit = HUGE_VALF);

  const Sheet& sheet_;
  int pen_, step_;
  float most_credit_;
  // Keeps the time linear on any picture, however often its lines are followed.
  std::int64_t steps_left_;
};

}  // namespace hwfast::cleaning
