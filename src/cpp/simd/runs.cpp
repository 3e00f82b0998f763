#include "simd/runs.hpp"

#include "simd/row_writer.hpp"

namespace hwfast::simd {
namespace {

inline Word edges_in(const Word* word) { return *word ^ (*word << 1 | word[-1] >> 63); }

std::int64_t count(BitView ink) {
  std::int64_t edges = 0;
  for (const Word* word = ink.pixels; word < row_of(ink, ink.height); ++word) {
    edges += count_bits(edges_in(word));
  }
  return edges / 2;
}

// Writes whole batches: that costs less than a branch that depends on the exact count.
inline std::int32_t* append_columns(Word edges, int first_column, std::int32_t* out) {
  std::int32_t* const end = out + count_bits(edges);
  do {
    for (int i = 0; i < RunFinder::spare_edges; ++i, edges &= edges - 1) {
      *out++ = first_column + __builtin_ctzll(edges | Word{1} << 63);
    }
  } while (out < end);
  return end;
}

void find(BitView ink, std::int32_t* edges, std::int32_t* row_starts) {
  std::int32_t* next = edges;
  row_starts[0] = 0;
  for (int y = 0; y < ink.height; ++y) {
    const Word* words = row_of(ink, y);
    for (int i = 0; i <= ink.width / 64; ++i) {
      if (const Word bits = edges_in(words + i)) next = append_columns(bits, 64 * i, next);
    }
    row_starts[y + 1] = static_cast<std::int32_t>((next - edges) / 2);
  }
}

inline int root(std::int32_t* parent, int run) {
  while (parent[run] != run) run = parent[run] = parent[parent[run]];
  return run;
}

// The runs that a run touches in the row above are found by counting that row's edges up to each
// of its ends, which takes no search and no branch.
inline void join_to_row_above(const WordEdges* above, RunEdges runs, int y, int reach,
                              std::int32_t* parent) {
  const auto edges_up_to = [&](int x) {
    return above[x >> 6].before + count_bits(above[x >> 6].bits << (~x & 63));
  };
  for (std::ptrdiff_t run = runs.row_starts[y], end = runs.row_starts[y + 1]; run < end; ++run) {
    const std::ptrdiff_t first = edges_up_to(runs.edges[2 * run] - reach) / 2;
    const std::ptrdiff_t last = (edges_up_to(runs.edges[2 * run + 1] - 1 + reach) + 1) / 2;
    parent[run] = run;
    parent[run] = parent[first < last ? first : run];
    for (std::ptrdiff_t other = first + 1; other < last; ++other) {
      if (parent[other] == parent[run]) continue;
      const int a = root(parent, parent[run]), b = root(parent, parent[other]);
      parent[run] = parent[a] = parent[b] = a < b ? a : b;
    }
  }
}

int label(BitView ink, RunEdges runs, int reach, WordEdges* room, std::int32_t* parent) {
  WordEdges* const above = room + 1;
  for (int y = 0; y < ink.height; ++y) {
    if (runs.row_starts[y] == runs.row_starts[y + 1]) continue;
    Word before = y > 0 ? 2 * Word(runs.row_starts[y - 1]) : 0;
    above[-1] = {0, before};
    for (int i = 0; i <= ink.width / 64; ++i) {
      const Word bits = edges_in(row_of(ink, y - 1) + i);
      above[i] = {bits, before};
      before += count_bits(bits);
    }
    join_to_row_above(above, runs, y, reach, parent);
  }
  // A parent comes before its children, so it already holds its final number.
  int components = 0;
  for (int run = 0, end = runs.row_starts[ink.height]; run < end; ++run) {
    const int own = parent[run];
    parent[run] = components;
    parent[run] = parent[own];
    components += own == run ? 1 : 0;
  }
  return components;
}

void paint(RunEdges runs, const std::int32_t* component, ImageView<std::int32_t> out) {
  constexpr int step = lanes<I32s>;
  constexpr std::int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
  const I32s lane = load<I32s>(numbers);
  RowWriter writer(out);
  for (int y = 0; y < out.height; ++y) {
    writer.write(y, [=](std::int32_t* row) {
      for (std::ptrdiff_t run = runs.row_starts[y], last = runs.row_starts[y + 1]; run < last;
           ++run) {
        const int begin = runs.edges[2 * run], end = runs.edges[2 * run + 1];
        const int number = component[run] + 1;
        if (end + step > out.width) {
          for (int x = begin; x < end; ++x) row[x] = number;
          continue;
        }
        // Each vector spills zeros past its run, which the next run overwrites.
        for (int x = begin; x < end; x += step) store(row + x, (lane < end - x) & number);
      }
    });
  }
}

}  // namespace

const RunFinder RunFinder::HWFAST_LEVEL{simd::count, simd::find, simd::label, simd::paint};

}  // namespace hwfast::simd
