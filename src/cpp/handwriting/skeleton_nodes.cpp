#include "handwriting/skeleton_nodes.hpp"

#include <array>
#include <bit>
#include <cstdlib>

namespace hwfast {
namespace {

// Of 64 pixels, those that have more than 0, 1, 2 and 3 arms. A diagonal neighbour is an arm of
// its own only where no side neighbour leads to it.
std::array<Word, 4> count_arms(const Word* here, std::ptrdiff_t stride) {
  const auto west_of = [](const Word* bits) { return bits[0] << 1 | bits[-1] >> 63; };
  const auto east_of = [](const Word* bits) { return bits[0] >> 1 | bits[1] << 63; };
  const Word *above = here - stride, *below = here + stride;
  const Word north = *above, south = *below, west = west_of(here), east = east_of(here);
  std::array<Word, 4> more_than{};
  for (const Word arm : {north, south, west, east, west_of(above) & ~(north | west),
                         east_of(above) & ~(north | east), west_of(below) & ~(south | west),
                         east_of(below) & ~(south | east)}) {
    for (int count = 3; count > 0; --count) more_than[count] |= more_than[count - 1] & arm;
    more_than[0] |= arm;
  }
  return more_than;
}

struct Fork {
  Point point;
  bool crosses;
};

// Forks come in raster order.
void add_fork(std::vector<Fork>& forks, Fork fork, int reach) {
  for (auto last = forks.rbegin(); last != forks.rend(); ++last) {
    if (fork.point.row - last->point.row > reach) break;
    if (std::abs(fork.point.column - last->point.column) <= reach) {
      last->crosses = true;
      return;
    }
  }
  forks.push_back(fork);
}

}  // namespace

SkeletonNodes find_nodes(const Bitmap& skeleton, int reach) {
  SkeletonNodes nodes;
  std::vector<Fork> forks;
  for (int y = 0; y < skeleton.height(); ++y) {
    for (int i = 0; i < skeleton.words_per_row(); ++i) {
      const Word* here = skeleton.row(y) + i;
      if (*here == 0) continue;
      const auto [some, two, three, four] = count_arms(here, skeleton.stride());
      for (Word left = *here & (~two | three); left != 0; left &= left - 1) {
        const Word bit = left & -left;
        const Point point{y, i * word_bits + std::countr_zero(bit)};
        if ((bit & three) != 0) {
          add_fork(forks, {point, (bit & four) != 0}, reach);
        } else {
          ((bit & some) != 0 ? nodes.ends : nodes.isolated).push_back(point);
        }
      }
    }
  }
  for (const auto& [point, crosses] : forks)
    (crosses ? nodes.crossings : nodes.branches).push_back(point);
  return nodes;
}

}  // namespace hwfast
