// Counting costs one increment in memory for each pixel, so the fast ways are those that count
// less: most scans have paper of one level, or of few enough to count pixels in pairs.
#include "kernels/histogram.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "simd/histogram.hpp"
#include "simd/level.hpp"

namespace hwfast {
namespace {

constexpr int levels = 256, group = 8, samples = 128;

struct Commonest {
  std::uint8_t level;
  double share;
};

// From a sample spread evenly over the image, by the R2 sequence.
Commonest commonest_level(GreyView grey) {
  std::array<std::uint8_t, levels> seen{};
  for (std::uint32_t i = 0; i < samples; ++i) {
    const std::uint64_t down = i * 0xc13fa9a9U, across = i * 0x91e10da5U;
    ++seen[grey.row(down * grey.height >> 32)[across * grey.width >> 32]];
  }
  std::uint8_t most = 0;
  for (const std::uint8_t count : seen) most = std::max(most, count);
  return {static_cast<std::uint8_t>(std::ranges::find(seen, most) - seen.begin()),
          static_cast<double>(most) / samples};
}

// A table for each pixel of a group, so that equal neighbours do not wait for one counter.
class GroupCounts {
 public:
  void add(const std::uint8_t* pixels, int groups) {
    for (int i = 0; i < groups; ++i) {
      for (int half = 0; half < group; half += 4, pixels += 4) {
        std::uint32_t four;
        std::memcpy(&four, pixels, sizeof four);
        for (int x = 0; x < 4; ++x) ++tables_[half + x][four >> 8 * x & 255];
      }
    }
  }

  void add_to(Histogram& counts) const {
    for (int level = 0; level < levels; ++level) {
      std::uint32_t sum = 0;
      for (const auto& table : tables_) sum += table[level];
      counts[level] += sum;
    }
  }

 private:
  // Padded, so that the same level falls into different cache sets.
  std::array<std::array<std::uint32_t, levels + 8>, group> tables_{};
};

// Each way counts the whole groups of every row.

void count_singly(GreyView grey, Histogram& counts) {
  GroupCounts groups;
  for (int y = 0; y < grey.height; ++y) groups.add(grey.row(y), grey.width / group);
  groups.add_to(counts);
}

void count_all_but_blanks(GreyView grey, std::uint8_t paper, Histogram& counts) {
  const auto drop_blank = simd::use<simd::Sieve>().drop_blank;
  constexpr int batch = 512;
  const int per_row = grey.width / group;
  std::vector<std::uint8_t> kept(group * (batch + per_row));
  GroupCounts groups;
  std::int64_t blanks = std::int64_t{per_row} * grey.height;
  for (int y = 0, waiting = 0; y < grey.height; ++y) {
    waiting += drop_blank(grey.row(y), per_row, paper, &kept[group * waiting]);
    if (waiting < batch && y + 1 < grey.height) continue;
    groups.add(kept.data(), waiting);
    blanks -= waiting;
    waiting = 0;
  }
  groups.add_to(counts);
  counts[paper] += group * blanks;
}

void count_in_pairs(GreyView grey, Histogram& counts) {
  std::vector<std::uint32_t> pairs(levels * levels);
  for (int y = 0; y < grey.height; ++y) {
    const std::uint8_t* pixels = grey.row(y);
    for (int i = 0; i < grey.width / group; ++i) {
      for (int x = 0; x < group; x += 2, pixels += 2) {
        std::uint16_t pair;
        std::memcpy(&pair, pixels, sizeof pair);
        ++pairs[pair];
      }
    }
  }
  for (int first = 0; first < levels; ++first) {
    std::int64_t sum = 0;
    for (int second = 0; second < levels; ++second) {
      sum += pairs[first * levels + second];
      counts[second] += pairs[first * levels + second];
    }
    counts[first] += sum;
  }
}

}  // namespace

Histogram histogram(GreyView grey) {
  Histogram counts{};
  const std::int64_t pixels = std::int64_t{grey.height} * grey.width;
  if (pixels == 0) return counts;
  const auto [paper, share] = commonest_level(grey);
  // Pairs pay where the table's few busy counters stay in the cache but none is always waited for.
  const bool suits_pairs = pixels > 8 * levels * levels && share > 0.035 && share < 0.3;
  if (share > 0.7) {
    count_all_but_blanks(grey, paper, counts);
  } else if (suits_pairs) {
    count_in_pairs(grey, counts);
  } else {
    count_singly(grey, counts);
  }
  for (int y = 0; y < grey.height; ++y) {
    for (int x = grey.width / group * group; x < grey.width; ++x) ++counts[grey.row(y)[x]];
  }
  return counts;
}

}  // namespace hwfast
