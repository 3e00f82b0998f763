#include "handwriting/features/skeleton_nodes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <vector>

#include "kernels/connectivity.hpp"

namespace hwfast {
namespace {

// Of 64 pixels of the skeleton, those that have more than 0, 1, 2 and 3 arms.
//
// The 4-connected number sees no diagonal stroke, and counts the two sides of a 2x2 block as one.
// So a corner of the neighbourhood adds an arm where it is ink and both sides beside it are paper,
// or both ink. (The 8-connected number takes the middle of a + for the interior.)
std::array<Word, 4> count_arms(const Bitmap& skeleton, const std::array<Bitmap, 6>& numbers, int y,
                               int i) {
  std::array<Word, 4> more_than{};
  Word at_least = 0;
  for (int number = PixelClass::crossing; number >= PixelClass::edge; --number) {
    more_than[number - 1] = at_least |= numbers[number].row(y)[i];
  }
  const auto west_of = [](const Word* bits) { return bits[0] << 1 | bits[-1] >> 63; };
  const auto east_of = [](const Word* bits) { return bits[0] >> 1 | bits[1] << 63; };
  const Word *above = skeleton.row(y - 1) + i, *here = skeleton.row(y) + i,
             *below = skeleton.row(y + 1) + i;
  const Word north = *above, south = *below, west = west_of(here), east = east_of(here);
  for (const Word arm : {west_of(above) & ~(north ^ west), east_of(above) & ~(north ^ east),
                         west_of(below) & ~(south ^ west), east_of(below) & ~(south ^ east)}) {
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

SkeletonNodes find_nodes(const Bitmap& skeleton, float pen, bool drop_spurs) {
  const auto numbers = connectivity_masks(skeleton, Connectivity::four);
  const Bitmap paper(skeleton.height(), skeleton.width());
  SkeletonNodes nodes{paper, paper, paper, paper};
  std::vector<Point> tips;
  std::vector<Fork> forks;
  for (int y = 0; y < skeleton.height(); ++y) {
    for (int i = 0; i < skeleton.words_per_row(); ++i) {
      const Word here = skeleton.row(y)[i];
      if (here == 0) continue;
      const auto [some, two, three, four] = count_arms(skeleton, numbers, y, i);
      nodes.isolated.row(y)[i] = here & ~some;
      for (Word left = here & some & (~two | three); left != 0; left &= left - 1) {
        const Word bit = left & -left;
        const Point point{y, i * word_bits + std::countr_zero(bit)};
        const int arms = (bit & four) != 0 ? 4 : 3;
        if ((bit & three) == 0) {
          tips.push_back(point);
        } else if (Fork* first = fork_near(forks, point, static_cast<int>(1.5F * pen) + 1)) {
          first->arms += arms - 2;
        } else {
          forks.push_back({point, arms});
        }
      }
    }
  }
  for (const Point tip : tips) {
    if (Fork* stem = drop_spurs ? fork_near(forks, tip, static_cast<int>(pen)) : nullptr) {
      --stem->arms;
    } else {
      nodes.ends.set(tip.row, tip.column);
    }
  }
  for (const auto& [point, arms] : forks) {
    if (arms > 2) (arms > 3 ? nodes.crossings : nodes.branches).set(point.row, point.column);
  }
  return nodes;
}

}  // namespace hwfast
