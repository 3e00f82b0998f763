#include "kernels/loop_size.hpp"

#include <numeric>

namespace hwfast {
namespace {

// counts[n] is the number of gaps of length n; counts[0] collects whatever is no gap.
int median(const std::vector<std::int32_t>& counts) {
  std::int64_t missing = (std::reduce(counts.begin() + 1, counts.end(), std::int64_t{0}) + 1) / 2;
  int length = 0;
  while (missing > 0) missing -= counts[++length];
  return length;
}

}  // namespace

LoopSize loop_size(const Bitmap& ink) {
  const LabelledRuns labelled = label_runs(ink);
  const auto& [runs, row_starts] = labelled.runs;
  std::vector<std::int32_t> widths(ink.width() + 1), heights(ink.height() + 1);
  struct Seen {
    std::int32_t component = -1, row = 0;
  };
  std::vector<Seen> last_in_column(ink.width());
  for (int y = 0; y < ink.height(); ++y) {
    for (int i = row_starts[y]; i < row_starts[y + 1]; ++i) {
      const int component = labelled.component[i];
      if (i > row_starts[y] && labelled.component[i - 1] == component) {
        ++widths[runs[i].begin - runs[i - 1].end];
      }
      for (int x = runs[i].begin; x < runs[i].end; ++x) {
        Seen& last = last_in_column[x];
        if (last.component == component) ++heights[y - last.row - 1];
        last = {component, y};
      }
    }
  }
  return {median(widths), median(heights)};
}

}  // namespace hwfast
