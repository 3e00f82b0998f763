#include "kernels/label.hpp"

#include "simd/level.hpp"

namespace hwfast {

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
