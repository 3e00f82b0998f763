#include "handwriting/layout/lines.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace hwfast {
namespace {

// In pitches from a ridge: the body of its line, and where its ink ends.
constexpr float half_body = 0.15F, stray_distance = 0.5F;
// In letter heights: the length of stroke in the shortest line.
constexpr float least_line = 3;

// The part of a component that lies nearest to one ridge.
struct Share {
  int ridge;
  // The component's next share, or -1.
  int next = -1;
  // Counts of runs, which measure length of stroke whatever the pen: all, and near the ridge.
  int runs = 0, body = 0;
  float distance = std::numeric_limits<float>::max();
  // The share that it goes with: itself, if it is the heart of a component of its ridge's line.
  int owner = -1;
};

struct Sharing {
  // The first share of component i is shares[i].
  std::vector<Share> shares;
  std::vector<int> share_of_run;
};

void choose_owners(std::vector<Share>& shares, int components, float pitch) {
  // One stroke through the body of another line is a descender; several are letters.
  const float several_strokes = 2.5F * 2 * half_body * pitch;
  for (int first = 0; first < components; ++first) {
    int main = first;
    const auto weight = [&](int i) { return 4 * shares[i].body + shares[i].runs; };
    for (int i = first; i >= 0; i = shares[i].next) main = weight(i) > weight(main) ? i : main;
    if (shares[main].distance > stray_distance * pitch) continue;
    for (int i = first; i >= 0; i = shares[i].next) {
      const bool stands_alone =
          shares[i].body > std::min(several_strokes, 0.6F * shares[main].body);
      // A frame or a rule in the margin must not carry the whole page into one line.
      const bool is_near = std::abs(shares[i].ridge - shares[main].ridge) <= 2;
      if (stands_alone || is_near) shares[i].owner = stands_alone ? i : main;
    }
  }
}

Sharing share_out(const DeskewedInk& ink, const Ridges& ridges) {
  const std::vector<int> nearest = ridges.nearest_by_cell();
  const float body_reach = half_body * ridges.pitch;
  std::vector<Share> shares(ink.components(), Share{-1});
  std::vector<int> share_of_run;
  share_of_run.reserve(ink.runs.size());
  for (const PlacedRun& run : ink.runs) {
    const int strip = ridges.strip_of(run);
    const int ridge = nearest[ridges.band_of(run) * ridges.strips + strip];
    int i = run.component;
    if (shares[i].ridge < 0) shares[i].ridge = ridge;
    while (i >= 0 && shares[i].ridge != ridge) i = shares[i].next;
    if (i < 0) {
      // Near the front of the list, since the next rows will ask for it again.
      i = static_cast<int>(shares.size());
      const int next = std::exchange(shares[run.component].next, i);
      shares.push_back({ridge, next});
    }
    const float distance = std::abs(run.down - ridges.all[ridge].down[strip]);
    ++shares[i].runs;
    shares[i].body += distance < body_reach ? 1 : 0;
    shares[i].distance = std::min(shares[i].distance, distance);
    share_of_run.push_back(i);
  }
  choose_owners(shares, ink.components(), ridges.pitch);
  return {std::move(shares), std::move(share_of_run)};
}

// Drops the ridges that hold less than a short word, unless none holds more. Says if it did.
bool drop_weak_ridges(Ridges& ridges, const Sharing& sharing, float letter_height) {
  std::vector<float> held(ridges.all.size());
  for (const Share& share : sharing.shares) {
    if (share.owner >= 0 && sharing.shares[share.owner].ridge == share.ridge) {
      held[share.ridge] += share.runs;
    }
  }
  const float least = std::min(least_line * letter_height, std::ranges::max(held));
  std::vector<Ridge> strong;
  for (int i = 0; i < std::ssize(held); ++i) {
    if (held[i] >= least) strong.push_back(std::move(ridges.all[i]));
  }
  ridges.all = std::move(strong);
  return ridges.all.size() < held.size();
}

}  // namespace

std::vector<LineInk> split_lines(const DeskewedInk& ink, Ridges ridges) {
  std::ranges::sort(ridges.all, {}, [](const Ridge& ridge) {
    return std::pair(std::accumulate(ridge.down.begin(), ridge.down.end(), 0.F), ridge.first_strip);
  });
  Sharing sharing = share_out(ink, ridges);
  if (drop_weak_ridges(ridges, sharing, ink.letter_height)) sharing = share_out(ink, ridges);

  const auto& [shares, share_of_run] = sharing;
  std::vector<LineInk> lines(ridges.all.size());
  std::vector<int> number_in_line(shares.size()), sizes(lines.size());
  for (int i = 0; i < std::ssize(shares); ++i) {
    if (shares[i].owner == i) number_in_line[i] = lines[shares[i].ridge].components++;
    if (shares[i].owner >= 0) sizes[shares[shares[i].owner].ridge] += shares[i].runs;
  }
  for (int i = 0; i < std::ssize(lines); ++i) lines[i].runs.reserve(sizes[i]);
  for (int i = 0; i < std::ssize(ink.runs); ++i) {
    const int owner = shares[share_of_run[i]].owner;
    if (owner < 0) continue;
    PlacedRun run = ink.runs[i];
    run.down -= ridges.all[shares[owner].ridge].down[ridges.strip_of(run)];
    run.component = number_in_line[owner];
    lines[shares[owner].ridge].runs.push_back(run);
  }
  std::erase_if(lines, [](const LineInk& line) { return line.runs.empty(); });
  return lines;
}

}  // namespace hwfast
