#include "simd/shapes.hpp"

#include "simd/direction.hpp"

namespace hwfast::simd {
namespace {

constexpr int width = lanes<Floats>, directions = DirectionField::directions;

inline Floats root(Floats x) {
  for (int lane = 0; lane < width; ++lane) x[lane] = __builtin_sqrtf(x[lane]);
  return x;
}

// For a value that is not negative. Unlike lround, it vectorises.
inline std::int16_t rounded(float value) {
  return static_cast<std::int16_t>(value + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
}

// Sums run in eight lanes at every level and are folded in one order, so all give the same bits.
inline float fold(const float* eight) {
  using Four = float __attribute__((vector_size(16)));
  const Four four = load<Four>(eight) + load<Four>(eight + 4);
  return (four[0] + four[2]) + (four[1] + four[3]);
}

inline float* node(DirectionField field, unsigned row, unsigned column) {
  return field.weights +
         std::size_t{row % DirectionField::rows * field.columns + column} * directions;
}

// Where an edgel lies in a field: the node above it on the left, and how far beyond that node.
struct Spot {
  using TwoInts = std::int32_t __attribute__((vector_size(8)));
  using TwoFloats = float __attribute__((vector_size(8)));

  Spot(DirectionField field, const Edgel* edgel) {
    const TwoFloats place = load<TwoFloats>(edgel) * field.density;
    const auto corner = __builtin_convertvector(place, TwoInts);
    beyond = place - __builtin_convertvector(corner, TwoFloats);
    upper = node(field, corner[0], corner[1]);
    lower = node(field, corner[0] + 1, corner[1]);
  }

  float *upper, *lower;
  TwoFloats beyond;
};

void standardise(float* rows, float* columns, float* down, const float* along, int count,
                 float inward, float shear) {
  for (int i = 0; i < count; i += width) {
    const auto dy = load<Floats>(down + i), dx = load<Floats>(along + i);
    const Floats step = inward / (root(dy * dy + dx * dx) + 1e-3F);
    const Floats row = load<Floats>(rows + i) - step * dx;
    store(rows + i, row);
    store(columns + i, load<Floats>(columns + i) + step * dy - shear * row);
    store(down + i, direction_of(dy, dx - shear * dy));
  }
}

Range range(const float* values, int count) {
  Floats least = Floats{} + values[0], most = least;
  int i = 0;
  for (; i + width <= count; i += width) {
    const auto some = load<Floats>(values + i);
    least = some < least ? some : least;
    most = some > most ? some : most;
  }
  Range all{values[0], values[0]};
  const auto include = [&](float value) {
    all = {value < all.least ? value : all.least, value > all.most ? value : all.most};
  };
  for (; i < count; ++i) include(values[i]);
  for (int lane = 0; lane < width; ++lane) {
    include(least[lane]);
    include(most[lane]);
  }
  return all;
}

void splat(DirectionField field, const Edgel* first, const Edgel* last) {
  constexpr float bins[directions] = {0, 1, 2, 3, 4, 5, 6, 7};
  for (; first != last; ++first) {
    const Spot spot(field, first);
    for (int at = 0; at < directions; at += width) {
      // The triangle round the direction, which wraps round the circle.
      const Floats gap = magnitude(load<Floats>(bins + at) - first->direction * directions);
      const Floats peak = magnitude(gap - directions / 2.F) - (directions / 2.F - 1);
      const Floats whole = peak > 0 ? peak : 0;
      const auto share = [&](float* left, Floats weight) {
        const Floats right = weight * spot.beyond[1];
        store(left, load<Floats>(left) + (weight - right));
        store(left + directions, load<Floats>(left + directions) + right);
      };
      const Floats below = whole * spot.beyond[0];
      share(spot.upper + at, whole - below);
      share(spot.lower + at, below);
    }
  }
}

void erase(DirectionField field, const Edgel* first, const Edgel* last) {
  for (; first != last; ++first) {
    const Spot spot(field, first);
    for (int at = 0; at < 2 * directions; at += width) {
      store(spot.upper + at, Floats{});
      store(spot.lower + at, Floats{});
    }
  }
}

template <int cells>
void root_histogram_of(DirectionField field, int row, int column, std::int16_t* roots) {
  constexpr int nodes = 2 * cells + 1, size = cells * cells * directions;
  float bins[size], totals[directions];
  for (int at = 0; at < directions; at += width) {
    // A cell takes its 3 x 3 nodes through the filter [1 2 1], across and then down.
    Floats across[nodes][cells], total{};
    for (int y = 0; y < nodes; ++y) {
      const float* left = node(field, row - cells + y, column - cells) + at;
      for (int x = 0; x < cells; ++x, left += 2 * directions) {
        const auto middle = load<Floats>(left + directions);
        across[y][x] = load<Floats>(left) + load<Floats>(left + 2 * directions) + (middle + middle);
      }
    }
    for (int y = 0; y < cells; ++y) {
      for (int x = 0; x < cells; ++x) {
        const Floats middle = across[2 * y + 1][x];
        const Floats cell = across[2 * y][x] + across[2 * y + 2][x] + (middle + middle);
        store(bins + (y * cells + x) * directions + at, cell);
        total += cell;
      }
    }
    store(totals + at, total);
  }
  const float factor = float{Shapes::unit * Shapes::unit} / (fold(totals) + 1e-6F);
  for (int i = 0; i < size; ++i) {
    roots[i] = rounded(__builtin_sqrtf(bins[i] * factor));
  }
}

void root_histogram(DirectionField field, int row, int column, int cells, std::int16_t* roots) {
  (cells == 3 ? root_histogram_of<3> : root_histogram_of<4>)(field, row, column, roots);
}

void normalise(const std::int32_t* __restrict projection, std::int16_t* __restrict coordinates) {
  float squares[8] = {};
  for (int i = 0; i < Shapes::axes; i += width) {
    const auto some = __builtin_convertvector(load<I32s>(projection + i), Floats);
    store(squares + i % 8, load<Floats>(squares + i % 8) + some * some);
  }
  const float factor = Shapes::unit / __builtin_sqrtf(fold(squares) + 1);
  for (int i = 0; i < Shapes::axes; ++i) {
    coordinates[i] = static_cast<std::int16_t>(projection[i] * factor);
  }
}

void share_out(const std::int32_t* __restrict scores, std::int32_t limit,
               std::int16_t* __restrict shares) {
  float weights[Shapes::parts], totals[8] = {};
  for (int i = 0; i < Shapes::parts; i += width) {
    const I32s room = limit - load<I32s>(scores + i);
    const auto nearness = __builtin_convertvector(room > 0 ? room : 0, Floats);
    const Floats some = (nearness * nearness) * (nearness * nearness);
    store(weights + i, some);
    store(totals + i % 8, load<Floats>(totals + i % 8) + some);
  }
  const float factor = Shapes::whole / fold(totals);
  for (int i = 0; i < Shapes::parts; ++i) {
    shares[i] = rounded(weights[i] * factor);
  }
}

// Puts the values of two shapes side by side, as `dot_pairs` takes them.
template <int size>
void interleave(const std::int16_t* __restrict rows, int pairs, std::int16_t* __restrict out) {
  for (; pairs > 0; --pairs, rows += 2 * size, out += 2 * size) {
    for (int i = 0; i < size; ++i) {
      out[2 * i] = rows[i];
      out[2 * i + 1] = rows[size + i];
    }
  }
}

// A matrix product, in tiles that stay in registers while all the shapes go by.
void add_weighted(const std::int16_t* coordinates, const std::int16_t* shares, int count,
                  float* sums, std::int32_t* masses) {
  constexpr int axes = Shapes::axes, parts = Shapes::parts, rows = 4, vectors = 2;
  alignas(64) std::int16_t places[Shapes::batch * axes], weights[Shapes::batch * parts];
  interleave<axes>(coordinates, count / 2, places);
  interleave<parts>(shares, count / 2, weights);
  for (int part = 0; part < parts; part += width) {
    auto mass = load<I32s>(masses + part);
    for (int shape = 0; shape < count; shape += 2) {
      mass += dot_pairs(load<I32s>(weights + shape * parts + 2 * part), I32s{} + 0x10001);
    }
    store(masses + part, mass);
  }
  for (int part = 0; part < parts; part += rows) {
    for (int axis = 0; axis < axes; axis += vectors * width) {
      I32s tile[rows * vectors] = {};
      for (int shape = 0; shape < count; shape += 2) {
#pragma GCC unroll 8
        for (int i = 0; i < rows * vectors; ++i) {
          const auto two = load<std::int32_t>(weights + shape * parts + 2 * (part + i / vectors));
          const auto place = load<I32s>(places + shape * axes + 2 * (axis + i % vectors * width));
          tile[i] += dot_pairs(I32s{} + two, place);
        }
      }
#pragma GCC unroll 8
      for (int i = 0; i < rows * vectors; ++i) {
        float* sum = sums + (part + i / vectors) * axes + axis + i % vectors * width;
        store(sum, load<Floats>(sum) + __builtin_convertvector(tile[i], Floats));
      }
    }
  }
}

}  // namespace

const Shapes Shapes::HWFAST_LEVEL{simd::standardise, simd::range,          simd::splat,
                                  simd::erase,       simd::root_histogram, simd::normalise,
                                  simd::share_out,   simd::add_weighted};

}  // namespace hwfast::simd
