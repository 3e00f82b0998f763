#include "handwriting/features/letter_parts.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/coarse.hpp"
#include "simd/level.hpp"

namespace hwfast {
namespace {

constexpr int unit = simd::Shapes::unit, most_bins = windows.back().bins();

// Tables of rows, as tools/make_codebook.py writes them. The mean and the centres count 1 / unit.
struct Codebook {
  std::array<std::int16_t, most_bins> mean;
  std::array<std::int16_t, shape_axes * most_bins> axes;
  std::array<std::int16_t, letter_parts * shape_axes> centres;
};
constexpr std::array<Codebook, windows.size()> codebooks{{
#include "handwriting/features/codebook.inc"
}};

// A part has no share in a shape whose squared distance from it exceeds the nearest's by this.
// Tuned on every second writer of IAM, KHATT, AHAWP and CEDAR's "and".
constexpr std::array<float, windows.size()> reaches{0.4F, 0.7F};

// Panels score a row as `offset - 2 * dot product`. No row, axis or centre is longer than three
// units, so that stays far inside 32 bits.
Panels panels_of(const std::int16_t* rows, int count, int width, auto offset_of) {
  Panels panels(count, width / 2);
  std::vector<CoarsePair> pairs(width / 2);
  for (int i = 0; i < count; ++i, rows += width) {
    for (int j = 0; j < width; j += 2) pairs[j / 2] = {rows[j], rows[j + 1]};
    panels.set(i, pairs.data(), offset_of(rows));
  }
  return panels;
}

// A codebook, laid out for scoring.
struct Tables {
  Panels axes, centres;
};

Tables tables_of(int window) {
  const Codebook& codebook = codebooks[window];
  const int bins = windows[window].bins();
  const auto twice_along_mean = [&](const std::int16_t* axis) {
    return 2 * std::inner_product(axis, axis + bins, codebook.mean.data(), 0);
  };
  const auto squared_length = [](const std::int16_t* centre) {
    return std::inner_product(centre, centre + shape_axes, centre, 0);
  };
  return {panels_of(codebook.axes.data(), shape_axes, bins, twice_along_mean),
          panels_of(codebook.centres.data(), letter_parts, shape_axes, squared_length)};
}

// Rows for Panels to score, a block at a time.
struct RowBlock {
  alignas(64) std::array<std::array<CoarsePair, most_bins / 2>, block_rows> rows{};

  std::int16_t* row(int i) { return reinterpret_cast<std::int16_t*>(rows[i].data()); }
  Block block() const { return {rows[0].data(), rows[1].data(), rows[2].data(), rows[3].data()}; }
};

}  // namespace

void sort_shapes(const LocalShapes& shapes, int window,
                 const std::function<void(const SortedShape&)>& visit) {
  static const std::array<Tables, windows.size()> tables{tables_of(0), tables_of(1)};
  const auto& [axes, centres] = tables[window];
  const auto reach = static_cast<std::int32_t>(reaches[window] * unit * unit);
  const simd::Shapes& routines = simd::use<simd::Shapes>();

  LocalShapes::Sweep sweep(shapes, windows[window]);
  RowBlock roots, coordinates;
  static_assert(shape_axes % simd::Nearest::panel_width == 0 &&
                letter_parts % simd::Nearest::panel_width == 0);
  alignas(64) std::array<std::int32_t, block_rows * shape_axes> projections;
  alignas(64) std::array<std::int32_t, block_rows * letter_parts> scores;
  alignas(64) std::array<std::array<std::int16_t, letter_parts>, block_rows> shares;
  std::array<std::int32_t, block_rows> least;
  const int keys = static_cast<int>(shapes.keys().size());
  for (int first = 0; first < keys; first += block_rows) {
    const int count = std::min(block_rows, keys - first);
    for (int i = 0; i < count; ++i) sweep.next(roots.row(i));
    axes.score(roots.block(), projections.data(), least.data());
    for (int i = 0; i < count; ++i) {
      routines.normalise(&projections[i * shape_axes], coordinates.row(i));
    }
    centres.score(coordinates.block(), scores.data(), least.data());
    for (int i = 0; i < count; ++i) {
      routines.share_out(&scores[i * letter_parts], least[i] + reach, shares[i].data());
    }
    for (int i = 0; i < count; ++i) {
      visit({first + i, std::span<const std::int16_t, shape_axes>(coordinates.row(i), shape_axes),
             shares[i]});
    }
  }
}

std::span<const std::int16_t> part_centres(int window) { return codebooks[window].centres; }

}  // namespace hwfast
