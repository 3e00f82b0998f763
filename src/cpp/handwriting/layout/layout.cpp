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
  for (const Dash& dash : line.dashes) ++sizes[grouping.word_of_component[dash.component] + 1];
  for (int i = 0; i < grouping.count; ++i) words[i].dashes.reserve(sizes[i + 1]);
  for (const Dash& dash : line.dashes) {
    const int i = grouping.word_of_component[dash.component];
    if (i < 0) continue;
    words[i].box = joined(words[i].box, {dash.row, dash.begin, dash.row + 1, dash.end});
    words[i].dashes.push_back(dash);
  }
  Box box = no_box;
  for (const WrittenWord& word : words) box = joined(box, word.box);
  layout.lines.push_back(box);
}

}  // namespace

Layout find_layout(const Bitmap& ink, float slope) {
  const LevelInk level = level_ink(ink, slope);
  const std::vector<LineInk> lines = split_lines(level);
  const std::vector<LineWords> groupings = group_words(lines, level);
  Layout layout{{}, {}, level.letter_height};
  for (int i = 0; i < std::ssize(lines); ++i) {
    if (groupings[i].count > 0) add_line(layout, lines[i], groupings[i]);
  }
  return layout;
}

}  // namespace hwfast
