#include "kernels/label.hpp"

#include <algorithm>
#include <numeric>

namespace hwfast {

LabelledRuns label_runs(const Bitmap& ink, Connectivity connectivity) {
  LabelledRuns labelled{find_runs(ink), {}, 0};
  const auto& [runs, row_starts] = labelled.runs;
  auto& parent = labelled.component;
  parent.resize(runs.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int run) {
    while (parent[run] != run) run = parent[run] = parent[parent[run]];
    return run;
  };
  const int reach = connectivity == Connectivity::eight ? 1 : 0;
  for (int y = 1; y < ink.height(); ++y) {
    int above = row_starts[y - 1], here = row_starts[y];
    while (above < row_starts[y] && here < row_starts[y + 1]) {
      if (runs[above].begin < runs[here].end + reach &&
          runs[here].begin < runs[above].end + reach) {
        const int a = root(above), b = root(here);
        parent[std::max(a, b)] = std::min(a, b);
      }
      ++(runs[above].end < runs[here].end ? above : here);
    }
  }
  // A parent comes before its children, so it already holds its final number.
  for (int run = 0; run < std::ssize(parent); ++run) {
    parent[run] = parent[run] == run ? labelled.count++ : parent[parent[run]];
  }
  return labelled;
}

void paint_labels(const LabelledRuns& labelled, ImageView<std::int32_t> out) {
  const auto& [runs, row_starts] = labelled.runs;
  for (int y = 0; y < out.height; ++y) {
    std::int32_t* row = out.row(y);
    std::fill_n(row, out.width, 0);
    for (int i = row_starts[y]; i < row_starts[y + 1]; ++i) {
      std::fill(row + runs[i].begin, row + runs[i].end, labelled.component[i] + 1);
    }
  }
}

}  // namespace hwfast
