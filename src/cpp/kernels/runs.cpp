#include "kernels/runs.hpp"

#include <bit>

namespace hwfast {

Runs find_runs(const Bitmap& ink) {
  Runs runs;
  runs.row_starts.push_back(0);
  for (int y = 0; y < ink.height(); ++y) {
    const Word* words = ink.row(y);
    int begin = -1;
    for (int i = 0; i <= ink.words_per_row(); ++i) {
      Word edges = words[i] ^ (words[i] << 1 | words[i - 1] >> 63);
      for (; edges != 0; edges &= edges - 1) {
        const int x = i * word_bits + std::countr_zero(edges);
        if (begin >= 0) runs.all.push_back({begin, x});
        begin = begin >= 0 ? -1 : x;
      }
    }
    runs.row_starts.push_back(static_cast<std::int32_t>(runs.all.size()));
  }
  return runs;
}

}  // namespace hwfast
