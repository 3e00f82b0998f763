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
    CoarseRows block(block_rows, grid_.pairs());
    for (int first = 0; first < samples.height; first += block_rows) {
      const int count = std::min(block_rows, samples.height - first);
      for (int row = 0; row < count; ++row) block.set(row, grid_, samples.row(first + row));
      screen(block.row(0));
      for (int row = 0; row < count; ++row) {
        visit(first + row, decide(row, samples.row(first + row), block.length(row)));
      }
    }
  }

  // The two halves of the search, for callers who keep their samples rounded.
  void screen(const CoarsePair* block);
  Match decide(int row, const float* sample, std::int32_t coarse_length);

 private:
  Table prototypes_;
  const Grid& grid_;
  Panels panels_;
  CoarseRows rounded_;
  // Prototypes whose coarse form is out of date.
  std::vector<int> stale_;
};

void nearest_prototypes(Table samples, Table prototypes, std::span<std::int64_t> indices,
                        std::span<double> squared_distances);

}  // namespace hwfast
