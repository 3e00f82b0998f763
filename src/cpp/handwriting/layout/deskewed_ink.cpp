#include "handwriting/layout/deskewed_ink.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "kernels/label.hpp"

namespace hwfast {
namespace {

// The bin that holds the middle of the weight.
float median_bin(std::span<const float> weights) {
  float left = std::accumulate(weights.begin(), weights.end(), 0.F) / 2;
  int bin = 0;
  while (bin + 1 < std::ssize(weights) && (left -= weights[bin]) > 0) ++bin;
  return bin;
}

struct Shape {
  Extent along, down;
};

// Components count by the length of line that they fill, so specks and rules have little say.
float typical_height(std::span<const Shape> shapes, float page_height) {
  std::vector<float> weights(static_cast<int>(page_height) + 2);
  for (const auto& [along, down] : shapes) {
    weights[static_cast<int>(down.size()) + 1] += std::min(along.size(), 3 * down.size() + 1);
  }
  return median_bin(weights);
}

}  // namespace

DeskewedInk deskew_ink(const Bitmap& ink, float skew) {
  const LabelledRuns labelled = label_runs(ink);
  const auto& [runs, row_starts] = labelled.runs;
  if (runs.empty()) return {};
  const float cosine = 1 / std::hypot(1.F, skew), sine = skew * cosine;

  DeskewedInk deskewed;
  deskewed.components = labelled.count;
  deskewed.runs.reserve(runs.size());
  std::vector<Shape> shapes(labelled.count);
  std::array<float, 256> lengths{};
  for (int y = 0; y < ink.height(); ++y) {
    for (int i = row_starts[y]; i < row_starts[y + 1]; ++i) {
      const float half = runs[i].length() / 2.F, x = runs[i].begin + half;
      const float along = x * cosine + y * sine, down = y * cosine - x * sine;
      deskewed.runs.push_back({y, runs[i].begin, runs[i].end, labelled.component[i], along, down});
      shapes[labelled.component[i]].along.cover(along - half, along + half);
      shapes[labelled.component[i]].down.cover(down, down);
      ++lengths[std::min<int>(runs[i].length(), lengths.size() - 1)];
    }
  }

  Shape page;
  for (const auto& [along, down] : shapes) page.along.cover(along), page.down.cover(down);
  for (PlacedRun& run : deskewed.runs) run.along -= page.along.low, run.down -= page.down.low;
  deskewed.width = page.along.size();
  deskewed.height = page.down.size();
  deskewed.letter_height = typical_height(shapes, deskewed.height);
  deskewed.pen_width = median_bin(lengths);
  return deskewed;
}

}  // namespace hwfast
