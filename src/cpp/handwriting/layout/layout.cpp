#include "handwriting/layout/layout.hpp"

#include <span>

#include "handwriting/layout/word_gaps.hpp"

namespace hwfast {
namespace {

constexpr Box no_box{INT32_MAX, INT32_MAX, 0, 0};

Box joined(const Box& a, const Box& b) {
  return {std::min(a.top, b.top), std::min(a.left, b.left), std::max(a.bottom, b.bottom),
          std::max(a.right, b.right)};
}

void add_line(Layout& layout, const LineInk& line, const LineWords& grouping) {
  const auto number = static_cast<std::int32_t>(layout.lines.size());
  layout.words.resize(layout.words.size() + grouping.count, {no_box, number, {}});
  const auto words = std::span(layout.words).last(grouping.count);
  std::vector<int> sizes(grouping.count + 1);
  for (const PlacedRun& run : line.runs) ++sizes[grouping.word_of_component[run.component] + 1];
  for (int i = 0; i < grouping.count; ++i) words[i].runs.reserve(sizes[i + 1]);
  for (const PlacedRun& run : line.runs) {
    const int i = grouping.word_of_component[run.component];
    if (i < 0) continue;
    words[i].box = joined(words[i].box, {run.row, run.begin, run.row + 1, run.end});
    words[i].runs.push_back(run);
  }
  Box box = no_box;
  for (const WrittenWord& word : words) box = joined(box, word.box);
  layout.lines.push_back(box);
}

}  // namespace

Layout find_layout(const Bitmap& ink, float skew) {
  const DeskewedInk deskewed = deskew_ink(ink, skew);
  const std::vector<LineInk> lines = split_lines(deskewed);
  const std::vector<LineWords> groupings = group_words(lines, deskewed);
  Layout layout{{}, {}, deskewed.letter_height};
  for (int i = 0; i < std::ssize(lines); ++i) {
    if (groupings[i].count > 0) add_line(layout, lines[i], groupings[i]);
  }
  return layout;
}

}  // namespace hwfast
