#include "handwriting/features/word_picture.hpp"

#include <bit>
#include <cmath>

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

Bitmap draw_word(std::span<const PlacedRun> runs, const SkewAndScale& geometry) {
  int left = INT32_MAX, right = 0;
  for (const PlacedRun& run : runs)
    left = std::min(left, run.begin), right = std::max(right, run.end);
  const int top = runs.front().row;
  Bitmap word(runs.back().row + 1 - top, right - left);
  for (const PlacedRun& run : runs) word.fill(run.row - top, run.begin - left, run.end - left);
  if (geometry.skew == 0 && geometry.scale == 1) return word;
  return deskew_and_rescale(trace_contours(word), geometry);
}

Box ink_box(const Bitmap& ink) {
  Box box = no_box;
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

void move_to_scan(std::span<Segment> segments, std::span<const PlacedRun> runs,
                  const SkewAndScale& geometry) {
  // Turning and scaling take the centre of the ink to the centre of the ink.
  Centroid in_scan, in_picture;
  for (const PlacedRun& run : runs) in_scan.add(run.row, run.begin, run.end);
  const Runs drawn = find_runs(draw_word(runs, geometry));
  for (int y = 0; y < drawn.height(); ++y) {
    for (const Run& run : drawn.row(y)) in_picture.add(y, run.begin, run.end);
  }
  const Place from = in_picture.place(), to = in_scan.place();
  const float cosine = geometry.scale / std::hypot(1.F, geometry.skew),
              sine = geometry.skew * cosine;
  const auto moved = [&](Place place) {
    const float down = place.row - from.row, along = place.column - from.column;
    return Place{to.row + down * cosine + along * sine, to.column + along * cosine - down * sine};
  };
  for (Segment& segment : segments) segment = {moved(segment.from), moved(segment.to)};
}

}  // namespace hwfast
