// Rows of numbers rounded to 16 bits, whose distances take half the time of a matrix product.
//
// A row is drawn into a ball round the data and then rounded. Neither step can part two rows by
// more than a known slack, so a coarse distance can rule a prototype out for certain.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/image.hpp"
#include "simd/nearest.hpp"

namespace hwfast {

using simd::CoarsePair;
constexpr int block_rows = simd::Nearest::block_rows;
using Block = std::array<const CoarsePair*, block_rows>;

class Grid {
 public:
  // Fits the spread of a table that has at least one row.
  explicit Grid(Table typical);

  int pairs() const { return (static_cast<int>(origin_.size()) + 1) / 2; }
  // Returns the squared length of the rounded row.
  std::int32_t round(const float* row, CoarsePair* out) const;
  // Whether a rounded row of this squared length was certainly in the ball from the start.
  bool inside(std::int32_t length) const;

  // A true distance in grid steps, rounded up.
  std::int32_t steps(double squared_distance) const;
  // Rounding changes the steps between two rows by less than this.
  std::int32_t slack() const { return slack_; }

 private:
  std::vector<float> origin_;
  double scale_ = 0;
  std::int32_t slack_;
};

class CoarseRows {
 public:
  CoarseRows(int count, int pairs) : pairs_(pairs), rows_(count * pairs_), lengths_(count) {}

  void set(int i, const Grid& grid, const float* values) {
    lengths_[i] = grid.round(values, rows_.data() + i * pairs_);
  }
  const CoarsePair* row(int i) const { return rows_.data() + i * pairs_; }
  std::int32_t length(int i) const { return lengths_[i]; }

 private:
  std::ptrdiff_t pairs_;
  std::vector<CoarsePair> rows_;
  std::vector<std::int32_t> lengths_;
};

// Rows that others are scored against. A score plus the scored row's length is their coarse
// squared distance.
class Panels {
 public:
  Panels(int count, int pairs);

  // The count, filled up to whole panels.
  std::ptrdiff_t places() const { return std::ssize(lengths_); }

  void set(int i, const CoarsePair* row, std::int32_t length);
  void score(const Block& block);
  // For panels that threads share: writes places() scores for each row, and each row's least.
  void score(const Block& block, std::int32_t* scores, std::int32_t* least) const;

  // These tell of one row of the block that was scored last.
  const std::int32_t* scores(int row) const { return scores_.data() + row * lengths_.size(); }
  std::int32_t least(int row) const { return least_[row]; }

  // The places, in order, at which `values` do not exceed the limit. Good until the next call.
  std::span<const std::int32_t> select(const std::int32_t* values, std::int64_t limit);

 private:
  int pairs_;
  std::vector<std::int32_t> lengths_, scores_, selected_;
  std::vector<CoarsePair> storage_;
  // Where the first panel starts in the storage: on a cache line.
  std::size_t start_;
  std::array<std::int32_t, block_rows> least_{};
  const simd::Nearest& routines_;
};

}  // namespace hwfast
