#include "handwriting/features/word_picture.hpp"

#include <bit>
#include <cmath>

#include "kernels/morphology.hpp"
#include "kernels/runs.hpp"

namespace hwfast {
namespace {

class Centroid {
 public:
  void add(int row, int begin, int end) {
    area_ += end - begin;
    rows_ += (end - begin) * (row + 0.5);
    columns_ += (end - begin) * (begin + end) / 2.0;
  }
  Place place() const {
    const double area = std::max(area_, 1.0);
    return {static_cast<float>(rows_ / area), static_cast<float>(columns_ / area)};
  }

 private:
  double area_ = 0, rows_ = 0, columns_ = 0;
};

}  // namespace

Bitmap draw_word(std::span<const Dash> dashes, const Pose& pose) {
  int left = INT32_MAX, right = 0;
  for (const Dash& dash : dashes)
    left = std::min(left, dash.begin), right = std::max(right, dash.end);
  const int top = dashes.front().row;
  Bitmap word(dashes.back().row + 1 - top, right - left);
  for (const Dash& dash : dashes) word.fill(dash.row - top, dash.begin - left, dash.end - left);
  if (pose.slope == 0 && pose.scale == 1) return word;
  return standardise(word, pose);
}

Box ink_box(const Bitmap& ink) {
  Box box{INT32_MAX, INT32_MAX, 0, 0};
  for (int y = 0; y < ink.height(); ++y) {
    for (int i = 0; i < ink.words_per_row(); ++i) {
      const Word bits = ink.row(y)[i];
      if (bits == 0) continue;
      box = {std::min(box.top, y), std::min(box.left, i * word_bits + std::countr_zero(bits)),
             y + 1, std::max(box.right, (i + 1) * word_bits - std::countl_zero(bits))};
    }
  }
  return box.bottom == 0 ? Box{} : box;
}

Bitmap with_fine_strokes(Bitmap smoothed, const Bitmap& ink) {
  // Roughness clings to a stroke. Lost ink that lies further off, or bridges two strokes, is
  // writing.
  Bitmap far = ink;
  far -= dilate(smoothed, 3, 3);
  Bitmap fine = dilate(far, 3, 3);
  fine |= closing(smoothed, 3, 3);
  fine &= ink;
  smoothed |= fine;
  return smoothed;
}

void move_to_scan(std::span<Segment> segments, std::span<const Dash> dashes, const Pose& pose) {
  // Turning and scaling take the centre of the ink to the centre of the ink.
  Centroid in_scan, in_picture;
  for (const Dash& dash : dashes) in_scan.add(dash.row, dash.begin, dash.end);
  const Runs runs = find_runs(draw_word(dashes, pose));
  for (int y = 0; y < runs.height(); ++y) {
    for (const Run& run : runs.row(y)) in_picture.add(y, run.begin, run.end);
  }
  const Place from = in_picture.place(), to = in_scan.place();
  const float cosine = pose.scale / std::hypot(1.F, pose.slope), sine = pose.slope * cosine;
  const auto moved = [&](Place place) {
    const float down = place.row - from.row, along = place.column - from.column;
    return Place{to.row + down * cosine + along * sine, to.column + along * cosine - down * sine};
  };
  for (Segment& segment : segments) segment = {moved(segment.from), moved(segment.to)};
}

}  // namespace hwfast
