// The nearest prototype by Euclidean distance; of several equally near, the first.
//
// Coarse distances leave one or two candidates, and exact ones decide among them.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/coarse.hpp"

namespace hwfast {

struct Match {
  int index;
  double squared_distance;
};

class NearestSearch {
 public:
  // There is at least one prototype. They and the grid must outlive the search.
  NearestSearch(Table prototypes, const Grid& grid);

  // To be called whenever a prototype has changed, even in the middle of a block.
  void moved(int prototype) { stale_.push_back(prototype); }

  // Calls visit(i, match) for each sample in turn.
  template <class Visit>
  void each(Table samples, Visit visit) {
    CoarseRows rounded(block_rows, grid_.pairs());
    Block block{};
    for (int row = 0; row < block_rows; ++row) block[row] = rounded.row(row);
    for (int first = 0; first < samples.height; first += block_rows) {
      const int count = std::min(block_rows, samples.height - first);
      for (int row = 0; row < count; ++row) rounded.set(row, grid_, samples.row(first + row));
      refresh();
      panels_.score(block);
      for (int row = 0; row < count; ++row) {
        visit(first + row, decide(row, samples.row(first + row), rounded.length(row)));
      }
    }
  }

  // The parts of the search, for callers who can rule prototypes out by other means too.
  // `refresh` brings the two coarse forms of the prototypes up to date.
  void refresh();
  Panels& panels() { return panels_; }
  const CoarseRows& rounded() const { return rounded_; }
  Match measure(const float* sample, int prototype) const;
  Match nearest_of(const float* sample, std::span<const std::int32_t> others, Match best) const;

 private:
  Match decide(int row, const float* sample, std::int32_t coarse_length);

  Table prototypes_;
  const Grid& grid_;
  Panels panels_;
  CoarseRows rounded_;
  // Prototypes whose coarse forms are out of date.
  std::vector<std::int32_t> stale_;
};

// Throws std::invalid_argument unless both are finite and equally wide, and there is a prototype.
void nearest_prototypes(Table samples, Table prototypes, std::span<std::int64_t> indices,
                        std::span<double> squared_distances);

}  // namespace hwfast
