// Words, as every segmenter gives them.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "handwriting/layout/deskewed_ink.hpp"
#include "handwriting/traversal.hpp"

namespace hwfast {

// Joined with any box, it gives that box.
constexpr Box no_box{INT32_MAX, INT32_MAX, 0, 0};

struct WrittenWord {
  // Tight, in the pixels of the ink given.
  Box box = no_box;
  // Its own ink, in raster order: strokes of other words that reach into the box are not among it.
  std::vector<PlacedRun> runs;
};

struct Words {
  std::vector<WrittenWord> words;
  float letter_height = 0;

  std::vector<Box> boxes() const {
    std::vector<Box> all(words.size());
    std::ranges::transform(words, all.begin(), &WrittenWord::box);
    return all;
  }
};

// Shares runs out among `count` words. `word_of(run)` is from 0, or -1 for none. A word that gets
// no run is left out.
template <class WordOf>
std::vector<WrittenWord> gather_words(std::span<const PlacedRun> runs, int count, WordOf word_of) {
  std::vector<int> sizes(count + 1);
  for (const PlacedRun& run : runs) ++sizes[word_of(run) + 1];
  std::vector<WrittenWord> words(count);
  for (int i = 0; i < count; ++i) words[i].runs.reserve(sizes[i + 1]);
  for (const PlacedRun& run : runs) {
    const int i = word_of(run);
    if (i < 0) continue;
    words[i].box = joined(words[i].box, run.box());
    words[i].runs.push_back(run);
  }
  std::erase_if(words, [](const WrittenWord& word) { return word.runs.empty(); });
  return words;
}

}  // namespace hwfast
