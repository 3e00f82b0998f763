#include "handwriting/cleaning/dot_grid.hpp"

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <set>

#include "handwriting/statistics.hpp"

namespace hwfast::cleaning {
namespace {

// Tuned on IAM pages under grids of 30 to 83 pixels.
constexpr int least_dots = 40;
constexpr float least_pitch = 3;  // In widths of a dot. A halftone is closer.
constexpr float slack = 0.08F;    // Of the pitch.
constexpr int most_hidden = 4;    // Dots in a row that writing may cover.

// The column is the real part and the row the imaginary.
using Place = std::complex<float>;

struct Dot {
  Place centre;
  float width;
};

std::vector<Dot> find_dots(std::span<const InkComponent> components) {
  std::vector<Dot> dots;
  for (const InkComponent& one : components) {
    if (one.extent() > 1.5F * one.breadth() + 1 ||
        one.area < 0.55F * one.box.height() * one.box.width()) {
      continue;
    }
    dots.push_back({Place(one.centre_column(), one.centre_row()),
                    2 * std::sqrt(one.area / std::numbers::pi_v<float>)});
  }
  return dots;
}

// A place on the grid, and the steps from it to its neighbours.
struct Node {
  Place place;
  std::array<Place, 2> steps;
  Point index{};
  // How many steps it lies from a dot that was seen.
  int hidden = 0;
};

template <class Allow>
std::optional<Place> step_to_nearest(std::span<const Dot> dots, Place from, Allow allow) {
  std::optional<Place> nearest;
  for (const Dot& dot : dots) {
    const Place step = dot.centre - from;
    if ((!nearest || std::norm(step) < std::norm(*nearest)) && allow(step)) nearest = step;
  }
  return nearest;
}

// The dot as a node, if it has neighbours in step on all four sides.
std::optional<Node> seed_at(std::span<const Dot> dots, const Dot& dot) {
  const auto first = step_to_nearest(dots, dot.centre, [](Place step) { return step != Place(); });
  if (!first || std::abs(*first) < least_pitch * dot.width) return std::nullopt;
  const auto is_mirrored = [&](Place step) {
    return std::ranges::any_of(dots, [&](const Dot& other) {
      return std::norm(other.centre - dot.centre + step) <= slack * slack * std::norm(step);
    });
  };
  if (!is_mirrored(*first)) return std::nullopt;
  const auto second = step_to_nearest(dots, dot.centre, [&](Place step) {
    const Place relative = step * std::conj(*first);
    return std::abs(relative.imag()) > std::abs(relative.real());
  });
  if (!second || std::abs(*second) > 1.5F * std::abs(*first) || !is_mirrored(*second)) {
    return std::nullopt;
  }
  return Node{dot.centre, {*first, *second}};
}

// Finds dots by place, in cells so small that each holds one of a grid at most.
class DotFinder {
 public:
  DotFinder(std::span<const Dot> dots, const Bitmap& ink, float pitch, float width)
      : side_(pitch / 2),
        reach_(std::max(1.5F, slack * pitch)),
        columns_(static_cast<int>(ink.width() / side_) + 3),
        cells_((static_cast<std::size_t>(ink.height() / side_) + 3) * columns_) {
    for (const Dot& dot : dots) {
      if (std::abs(dot.width - width) <= 0.3F * width + 0.5F) cells_[cell_of(dot.centre)] = &dot;
    }
  }

  // The place must lie on the page.
  const Dot* near(Place place) const {
    for (const Place corner : {Place(-1, -1), Place(-1, 1), Place(1, -1), Place(1, 1)}) {
      const Dot* dot = cells_[cell_of(place + reach_ * corner)];
      if (dot != nullptr && std::norm(dot->centre - place) <= reach_ * reach_) return dot;
    }
    return nullptr;
  }

 private:
  std::size_t cell_of(Place place) const {
    return static_cast<std::size_t>(place.imag() / side_ + 1) * columns_ +
           static_cast<std::size_t>(place.real() / side_ + 1);
  }

  float side_, reach_;
  int columns_;
  std::vector<const Dot*> cells_;
};

// Walks outwards from the seed, by way of seen dots first, since they place their neighbours best.
std::vector<Node> grow_grid(const Node& seed, const DotFinder& finder, const Bitmap& ink) {
  // How fast the steps follow a grid that bends.
  constexpr float gain = 0.15F;
  std::array<std::vector<Node>, most_hidden + 1> waiting;
  waiting[0].push_back(seed);
  std::set<std::pair<int, int>> met{{0, 0}};
  std::vector<Node> nodes;
  // A step cannot shrink to nothing and fill the page with nodes.
  const auto most_nodes = 4.F * ink.height() * ink.width() / std::norm(seed.steps[0]);
  std::array<std::size_t, most_hidden + 1> done{};
  for (int hidden = 0; hidden <= most_hidden && nodes.size() < most_nodes;) {
    if (done[hidden] == waiting[hidden].size()) {
      ++hidden;
      continue;
    }
    const Node from = nodes.emplace_back(waiting[hidden][done[hidden]++]);
    for (const auto& [axis, sign] : {std::pair(0, 1), {0, -1}, {1, 1}, {1, -1}}) {
      Node next = from;
      next.place += static_cast<float>(sign) * from.steps[axis];
      (axis == 0 ? next.index.column : next.index.row) += sign;
      if (next.place.real() < 0 || next.place.real() >= ink.width() || next.place.imag() < 0 ||
          next.place.imag() >= ink.height()) {
        continue;
      }
      const Dot* dot = finder.near(next.place);
      next.hidden = dot != nullptr ? 0 : from.hidden + 1;
      if (next.hidden > most_hidden || !met.emplace(next.index.row, next.index.column).second)
        continue;
      if (dot != nullptr) {
        if (from.hidden == 0) next.steps[axis] += gain * sign * (dot->centre - next.place);
        next.place = dot->centre;
      }
      waiting[next.hidden].push_back(next);
    }
    hidden = 0;
  }
  return nodes;
}

// Clears a disc, but for the chords that join ink on one side of it to ink on the other: those
// belong to a stroke that runs through.
void erase_disc(CleanedPage& page, Place centre, float radius) {
  static const auto directions = [] {
    std::array<Place, 8> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = std::polar(1.F, std::numbers::pi_v<float> * i / all.size());
    }
    return all;
  }();
  const auto is_ink = [&](Place place) {
    const auto y = static_cast<int>(std::floor(place.imag() + 0.5F)),
               x = static_cast<int>(std::floor(place.real() + 0.5F));
    return y >= 0 && y < page.ink.height() && x >= 0 && x < page.ink.width() && page.ink.at(y, x);
  };
  const auto is_inside = [&](Place place) { return std::norm(place - centre) <= radius * radius; };
  const auto leads_out = [&](Place place, Place step) {
    while (is_ink(place) && std::norm(place - centre) <= (radius + 1) * (radius + 1)) place += step;
    return is_ink(place);
  };
  std::vector<Point> cleared;
  for (auto y = static_cast<int>(centre.imag() - radius); y <= centre.imag() + radius; ++y) {
    for (auto x = static_cast<int>(centre.real() - radius); x <= centre.real() + radius; ++x) {
      const Place pixel(x, y);
      if (is_inside(pixel) && is_ink(pixel) && std::ranges::none_of(directions, [&](Place step) {
            return leads_out(pixel, step) && leads_out(pixel, -step);
          })) {
        cleared.push_back({y, x});
      }
    }
  }
  for (const auto [y, x] : cleared) leave_out(page, y, {x, x + 1});
}

}  // namespace

bool erase_dot_grid(CleanedPage& page, std::span<const InkComponent> components) {
  constexpr int most_seeds = 24, most_grown = 3;
  const std::vector<Dot> dots = find_dots(components);
  if (dots.size() < least_dots) return false;
  int grown = 0;
  for (int i = 0; i < most_seeds && grown < most_grown; ++i) {
    // Golden steps keep the seeds from falling in with the grid's rows.
    const Dot& dot =
        dots[static_cast<std::size_t>(std::fmod((i + 1) * std::numbers::phi, 1) * dots.size())];
    const std::optional<Node> seed = seed_at(dots, dot);
    if (!seed) continue;
    ++grown;
    const DotFinder finder(dots, page.ink, std::abs(seed->steps[0]), dot.width);
    const std::vector<Node> nodes = grow_grid(*seed, finder, page.ink);
    std::vector<float> widths;
    for (const Node& node : nodes) {
      if (const Dot* seen = finder.near(node.place)) widths.push_back(seen->width);
    }
    if (widths.size() < std::max<std::size_t>(least_dots, nodes.size() / 3)) continue;
    const float radius = median(widths) / 2 + 1;
    for (const Node& node : nodes) erase_disc(page, node.place, radius + 0.5F * (node.hidden == 0));
    return true;
  }
  return false;
}

}  // namespace hwfast::cleaning
