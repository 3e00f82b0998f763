#include "handwriting/features/skeleton_nodes.hpp"

#include <algorithm>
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
  int arms;
};

// The first fork, in their raster order, that lies within `reach` and still has three arms.
Fork* fork_near(std::vector<Fork>& forks, Point point, int reach) {
  const auto row_of = [](const Fork& fork) { return fork.point.row; };
  auto fork = std::ranges::lower_bound(forks, point.row - reach, {}, row_of);
  for (; fork != forks.end() && fork->point.row <= point.row + reach; ++fork) {
    if (fork->arms > 2 && std::abs(fork->point.column - point.column) <= reach) return &*fork;
  }
  return nullptr;
}

}  // namespace

SkeletonNodes find_nodes(const Bitmap& skeleton, float pen) {
  SkeletonNodes nodes;
  std::vector<Point> tips;
  std::vector<Fork> forks;
  for (int y = 0; y < skeleton.height(); ++y) {
    for (int i = 0; i < skeleton.words_per_row(); ++i) {
      const Word* here = skeleton.row(y) + i;
      if (*here == 0) continue;
      const auto [some, two, three, four] = count_arms(here, skeleton.stride());
      for (Word left = *here & (~two | three); left != 0; left &= left - 1) {
        const Word bit = left & -left;
        const Point point{y, i * word_bits + std::countr_zero(bit)};
        const int arms = (bit & four) != 0 ? 4 : 3;
        if ((bit & three) == 0) {
          ((bit & some) != 0 ? tips : nodes.isolated).push_back(point);
        } else if (Fork* first = fork_near(forks, point, static_cast<int>(1.5F * pen) + 1)) {
          first->arms += arms - 2;
        } else {
          forks.push_back({point, arms});
        }
      }
    }
  }
  for (const Point tip : tips) {
    if (Fork* stem = fork_near(forks, tip, static_cast<int>(pen))) {
      --stem->arms;
    } else {
      nodes.ends.push_back(tip);
    }
  }
  for (const auto& [point, arms] : forks) {
    if (arms > 2) (arms > 3 ? nodes.crossings : nodes.branches).push_back(point);
  }
  return nodes;
}

}  // namespace hwfast
