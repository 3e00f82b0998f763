#include "handwriting/layout/layout.hpp"

#include <utility>

#include "handwriting/layout/columns.hpp"
#include "handwriting/layout/marked_lines.hpp"
#include "handwriting/layout/word_gaps.hpp"

namespace hwfast {
namespace {

void add_line(Layout& layout, const LineInk& line, const LineWords& grouping) {
  const auto word_of = [&](const PlacedRun& run) {
    return grouping.word_of_component[run.component];
  };
  Box box = no_box;
  for (WrittenWord& word : gather_words(line.runs, grouping.count, word_of)) {
    box = joined(box, word.box);
    layout.words.push_back(std::move(word));
    layout.word_lines.push_back(std::ssize(layout.lines));
  }
  layout.lines.push_back(box);
}

}  // namespace

Layout find_layout(const Bitmap& ink, float skew) {
  const DeskewedInk deskewed = deskew_ink(ink, skew);
  const std::vector<LineInk> lines = split_columns_and_lines(deskewed);
  const std::vector<LineWords> groupings = group_words(lines, deskewed);
  Layout layout;
  layout.letter_height = deskewed.letter_height;
  for (int i = 0; i < std::ssize(lines); ++i) {
    if (groupings[i].count > 0) add_line(layout, lines[i], groupings[i]);
  }
  return layout;
}

Layout find_layout(const Bitmap& ink, float skew, const Regions& regions) {
  std::vector<std::vector<RowSpan>> marked;
  for (const Polygon& polygon : regions) {
    marked.push_back(spans_inside(polygon, ink.height(), ink.width()));
    if (marked.back().empty()) marked.pop_back();
  }
  const DeskewedInk deskewed = deskew_ink(ink, skew);
  const std::vector<LineInk> lines = split_marked_lines(deskewed, marked);
  const std::vector<LineWords> groupings = group_words(lines, deskewed);
  Layout layout;
  layout.letter_height = deskewed.letter_height;
  for (int i = 0; i < std::ssize(lines); ++i) {
    add_line(layout, lines[i], groupings[i]);
    Box& box = layout.lines.back();
    for (const PlacedRun& run : lines[i].runs) box = joined(box, run.box());
    if (!lines[i].runs.empty()) continue;
    for (const auto& [row, columns] : marked[i]) {
      box = joined(box, {row, columns.begin, row + 1, columns.end});
    }
  }
  return layout;
}

Bitmap ink_of_lines(const Layout& layout, const std::vector<bool>& chosen, int height, int width) {
  Bitmap ink(height, width);
  for (int word = 0; word < std::ssize(layout.words); ++word) {
    if (!chosen[layout.word_lines[word]]) continue;
    for (const PlacedRun& run : layout.words[word].runs) ink.fill(run.row, run.begin, run.end);
  }
  return ink;
}

}  // namespace hwfast
