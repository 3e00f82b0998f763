#include "handwriting/layout/marked_lines.hpp"

#include <cmath>
#include <utility>

namespace hwfast {
namespace {

// The places in `ink.runs` of the runs whose middles lie in the spans.
std::vector<int> runs_inside(const DeskewedInk& ink, const std::vector<RowSpan>& spans) {
  const auto middle = [](const PlacedRun& run) {
    return std::pair(run.row, (run.begin + run.end) / 2);
  };
  std::vector<int> inside;
  for (const auto& [row, columns] : spans) {
    auto run = std::ranges::lower_bound(ink.runs, std::pair(row, columns.begin), {}, middle);
    for (; run != ink.runs.end() && middle(*run) < std::pair(row, columns.end); ++run) {
      inside.push_back(static_cast<int>(run - ink.runs.begin()));
    }
  }
  return inside;
}

// How far each run lies below the middle of the line: the mean of its ink, for a long word's length
// to either side.
std::vector<float> offsets_from_middle(const DeskewedInk& ink, const std::vector<int>& members) {
  constexpr int reach = 5;
  Extent along;
  for (const int i : members) along.cover(ink.runs[i].along, ink.runs[i].along);
  if (along.empty()) return {};
  const auto strip_of = [&](float place) {
    return static_cast<int>((place - along.low) / ink.letter_height) + reach;
  };
  std::vector<double> sums(strip_of(along.high) + reach + 1), counts(sums.size());
  for (const int i : members) {
    const int strip = strip_of(ink.runs[i].along);
    for (int near = strip - reach; near <= strip + reach; ++near) {
      sums[near] += ink.runs[i].down, ++counts[near];
    }
  }
  std::vector<float> offsets;
  offsets.reserve(members.size());
  for (const int i : members) {
    const int strip = strip_of(ink.runs[i].along);
    offsets.push_back(ink.runs[i].down - static_cast<float>(sums[strip] / counts[strip]));
  }
  return offsets;
}

// The line of each run, or -1. Of the lines that hold a run, it is the one with most of the run's
// component near its middle.
std::vector<int> choose_lines(const DeskewedInk& ink, const std::vector<std::vector<int>>& held) {
  std::vector<int> line_of(ink.runs.size(), -1);
  std::vector<float> best_claim(ink.runs.size()), claims(ink.components());
  for (int line = 0; line < std::ssize(held); ++line) {
    const std::vector<int>& members = held[line];
    const std::vector<float> offsets = offsets_from_middle(ink, members);
    for (const int i : members) claims[ink.runs[i].component] = 0;
    for (int k = 0; k < std::ssize(members); ++k) {
      claims[ink.runs[members[k]].component] += 1 / (ink.letter_height + 4 * std::abs(offsets[k]));
    }
    for (const int i : members) {
      const float claim = claims[ink.runs[i].component];
      if (claim > best_claim[i]) best_claim[i] = claim, line_of[i] = line;
    }
  }
  return line_of;
}

}  // namespace

std::vector<LineInk> split_marked_lines(const DeskewedInk& ink,
                                        const std::vector<std::vector<RowSpan>>& marked) {
  std::vector<std::vector<int>> held(marked.size());
  std::ranges::transform(marked, held.begin(),
                         [&](const auto& spans) { return runs_inside(ink, spans); });
  const std::vector<int> line_of = choose_lines(ink, held);

  std::vector<LineInk> lines(marked.size());
  std::vector<int> number_in_line(ink.components());
  for (int line = 0; line < std::ssize(lines); ++line) {
    std::vector<int>& members = held[line];
    std::erase_if(members, [&](int i) { return line_of[i] != line; });
    const std::vector<float> offsets = offsets_from_middle(ink, members);
    for (const int i : members) number_in_line[ink.runs[i].component] = -1;
    for (int k = 0; k < std::ssize(members); ++k) {
      PlacedRun run = ink.runs[members[k]];
      int& number = number_in_line[run.component];
      if (number < 0) number = lines[line].components++;
      run.component = number, run.down = offsets[k];
      lines[line].runs.push_back(run);
    }
  }
  return lines;
}

}  // namespace hwfast
