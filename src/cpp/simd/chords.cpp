#include "simd/chords.hpp"

#include "simd/direction.hpp"

namespace hwfast::simd {
namespace {

constexpr int width = lanes<Floats>;

inline I32s whole_part(Floats x) { return __builtin_convertvector(x, I32s); }
inline Floats as_floats(I32s x) { return __builtin_convertvector(x, Floats); }

// A place among the bins: below the last, so that the next bin always exists.
inline Floats turn_place(Floats turn, ChordShape shape) {
  turn = turn >= 0.5F ? turn - 1 : turn;
  turn = turn < -0.5F ? turn + 1 : turn;
  const Floats warped = turn / (magnitude(turn) + shape.gentle_turn) * (0.5F + shape.gentle_turn);
  return (0.5F + warped * 0.999F) * static_cast<float>(shape.turn_bins - 1);
}

void smooth(const float* from, int count, float* to) {
  for (int i = 0; i < count; i += width) {
    const Floats sides = load<Floats>(from + i) + load<Floats>(from + i + 2);
    store(to + i, 0.25F * sides + 0.5F * load<Floats>(from + i + 1));
  }
}

// The share of each of one vector's corners along the axis that `bit` of their numbers stands for.
inline Floats shares(int first_corner, int bit, float fraction) {
  Floats base{}, sign{};
  for (int lane = 0; lane < width; ++lane) {
    const bool next = ((first_corner + lane) & bit) != 0;
    base[lane] = next ? 0 : 1;
    sign[lane] = next ? 1 : -1;
  }
  return base + sign * fraction;
}

void find_directions(const float* rows, const float* columns, int count, int reach,
                     float* directions) {
  for (int i = 0; i < count + 3 * reach; i += width) {
    store(directions + i,
          direction_of(load<Floats>(rows + i + reach) - load<Floats>(rows + i),
                       load<Floats>(columns + i + reach) - load<Floats>(columns + i)));
  }
}

void count_shapes(const float* rows, const float* columns, int count, ChordShape shape,
                  float* scratch, float* cells) {
  const int reach = shape.reach, room = count + Chords::slack;
  float *directions = scratch, *turns = scratch + room, *offsets = scratch + 2 * room;
  float *direction_shares = scratch + 3 * room, *turn_shares = scratch + 4 * room;

  find_directions(rows, columns, count, reach, directions);
  for (int i = 0; i < count + 2 * reach; i += width) {
    const Floats turn = load<Floats>(directions + i + reach) - load<Floats>(directions + i);
    const Floats place = turn_place(turn, shape), cell = as_floats(whole_part(place));
    store(turns + i, cell);
    store(turn_shares + i, place - cell);
  }
  for (int i = 0; i < count; i += width) {
    const Floats place =
        load<Floats>(directions + i + 2 * reach) * (Chords::direction_bins - 1e-4F);
    Floats cell = as_floats(whole_part(place));
    store(direction_shares + i, place - cell);
    for (int turn = 0; turn < 3; ++turn) {
      cell =
          cell * static_cast<float>(shape.turn_bins - 1) + load<Floats>(turns + i + turn * reach);
    }
    store(offsets + i, whole_part(cell * Chords::corners));
  }
  for (int i = 0; i < count; ++i) {
    float* cell = cells + load<std::int32_t>(offsets + i);
    const float first = turn_shares[i], second = turn_shares[i + reach];
    const float third = turn_shares[i + 2 * reach], direction = direction_shares[i];
#pragma GCC unroll 4
    for (int corner = 0; corner < Chords::corners; corner += width) {
      const Floats share = shares(corner, 1, third) * shares(corner, 2, second) *
                           shares(corner, 4, first) * shares(corner, 8, direction);
      store(cell + corner, load<Floats>(cell + corner) + share);
    }
  }
}

void nearest_bins(const float* rows, const float* columns, int count, ChordShape shape,
                  float* scratch, std::int32_t* bins) {
  const int reach = shape.reach;
  float *directions = scratch, *turns = scratch + count + Chords::slack;
  find_directions(rows, columns, count, reach, directions);
  for (int i = 0; i < count + 2 * reach; i += width) {
    const Floats turn = load<Floats>(directions + i + reach) - load<Floats>(directions + i);
    store(turns + i, as_floats(whole_part(turn_place(turn, shape) + 0.5F)));
  }
  for (int i = 0; i < count; i += width) {
    const Floats place = load<Floats>(directions + i + 2 * reach) * Chords::direction_bins + 0.5F;
    Floats bin = place < Chords::direction_bins ? as_floats(whole_part(place)) : 0;
    for (int turn = 0; turn < 3; ++turn) {
      bin = bin * static_cast<float>(shape.turn_bins) + load<Floats>(turns + i + turn * reach);
    }
    store(bins + i, whole_part(bin));
  }
}

}  // namespace

const Chords Chords::HWFAST_LEVEL{simd::smooth, simd::count_shapes, simd::nearest_bins};

}  // namespace hwfast::simd
