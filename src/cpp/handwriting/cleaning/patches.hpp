// Pixels that lie near one another, grouped on a coarse grid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/label.hpp"

namespace hwfast::cleaning {

// Add the pixels, label them, and then ask for their patches.
class Patches {
 public:
  Patches(const Bitmap& page, int grain)
      : grain_(grain), cells_(page.height() / grain + 1, page.width() / grain + 1) {}

  void add(Point pixel) { cells_.set(pixel.row / grain_, pixel.column / grain_); }
  void add(int y, Run run) {
    cells_.fill(y / grain_, run.begin / grain_, (run.end - 1) / grain_ + 1);
  }

  // Returns the number of patches. Patch 0 is all that lies outside the others.
  int label() {
    const LabelledRuns labelled = label_runs(cells_);
    labels_.resize(static_cast<std::size_t>(cells_.height()) * cells_.width());
    paint_labels(labelled, {labels_.data(), cells_.height(), cells_.width(), cells_.width()});
    return labelled.count + 1;
  }

  int at(Point pixel) const {
    return labels_[static_cast<std::size_t>(pixel.row / grain_) * cells_.width() +
                   pixel.column / grain_];
  }

 private:
  int grain_;
  Bitmap cells_;
  std::vector<std::int32_t> labels_;
};

}  // namespace hwfast::cleaning
