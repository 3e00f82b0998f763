#include "kernels/label.hpp"

#include "kernels/arguments.hpp"
#include "simd/level.hpp"

namespace hwfast {

Connectivity connectivity_of(int neighbours) {
  if (neighbours != 4 && neighbours != 8) refuse("connectivity", "be 4 or 8", text_of(neighbours));
  return static_cast<Connectivity>(neighbours);
}

LabelledRuns label_runs(const Bitmap& ink, Connectivity connectivity) {
  LabelledRuns labelled{find_runs(ink), {}, 0};
  labelled.component.resize(labelled.runs.all.size());
  std::vector<simd::WordEdges> room(ink.words_per_row() + 2);
  labelled.count = simd::use<simd::RunFinder>().label(ink.view(), labelled.runs.view(),
                                                      connectivity == Connectivity::eight ? 1 : 0,
                                                      room.data(), labelled.component.data());
  return labelled;
}

void paint_labels(const LabelledRuns& labelled, ImageView<std::int32_t> out) {
  simd::use<simd::RunFinder>().paint(labelled.runs.view(), labelled.component.data(), out);
}

}  // namespace hwfast
