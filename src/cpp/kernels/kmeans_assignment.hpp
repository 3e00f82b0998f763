// Keeps each sample's nearest centre while the centres move.
//
// After Elkan (2003), a sample has a ceiling on the distance to its own centre and a floor under
// the distance to each centre, here in grid steps. Each gives way as far as its centre moves, and
// only centres whose floor is under the ceiling are looked at again. Where that many floors
// would cost more than they save, one floor under all other centres is kept (Hamerly, 2010).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/nearest.hpp"

namespace hwfast {

class Assignment {
 public:
  // All four must outlive the assignment.
  Assignment(Table samples, const CoarseRows& rounded, const Grid& grid, ImageView<float> centres);

  void move(int centre, const float* to);
  // Gives a sample to a centre, until the next update.
  void force(int sample, int centre);
  // Gives each sample to its nearest centre.
  void update();

  std::span<const int> centres() const { return own_; }
  double squared_distance(int sample) const;

 private:
  std::int32_t* floors_of(int sample);
  std::int32_t ceiling_for(int sample, int centre, std::int32_t coarse_steps) const;
  std::span<const std::int32_t> suspects(int sample);
  bool settle_by_floors(int sample);
  bool settle_by_lowest_floor(int sample, std::int32_t greatest_drift);
  void look_at(int sample, int centre);
  void look_at_all(std::span<const int> samples);
  void choose(int sample);

  Table samples_;
  const CoarseRows& rounded_;
  const Grid& grid_;
  ImageView<float> centres_;
  NearestSearch search_;
  // If not, one row of floors serves each sample in turn, and only `lowest_floors_` lasts.
  bool keeps_floors_;
  bool started_ = false;
  std::vector<int> own_;
  std::vector<std::int32_t> ceilings_, floors_, lowest_floors_, drifts_;
};

}  // namespace hwfast
