#include "handwriting/cleaning/stamps.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "handwriting/traversal.hpp"

namespace hwfast::cleaning {
namespace {

// Tuned on the stamps of French wills and of the Bibliothèque nationale.
constexpr int least_breadth = 60, least_letters = 8;
// In radii.
constexpr float ring_slack = 0.08F, lettering_from = 0.5F;

// The ellipse that touches the four sides of a box.
struct Ring {
  // Whether ink lies along three quarters of it, and not just outside. `lean` tilts it in its box.
  bool is_inked(const Bitmap& ink, float lean) const {
    constexpr int probes = 32;
    int misses = 0;
    for (int i = 0; i < probes && 4 * misses <= probes; ++i) {
      // In this order the first few probes go all round.
      const float angle = 2 * std::numbers::pi_v<float> * (i * 13 % probes) / probes;
      const float down = std::sin(angle + lean), right = std::cos(angle);
      misses += !meets_ink(ink, down, right, 1 - ring_slack) ||
                meets_ink(ink, down, right, 1 + ring_slack);
    }
    return 4 * misses <= probes;
  }

  bool meets_ink(const Bitmap& ink, float down, float right, float from) const {
    const float step = 2.F / std::max(box.height(), box.width());
    for (int i = 0; i * step <= 1.5F * ring_slack; ++i) {
      const auto y = static_cast<int>(box.top + box.height() * (1 + (from + i * step) * down) / 2);
      const auto x = static_cast<int>(box.left + box.width() * (1 + (from + i * step) * right) / 2);
      if (y >= 0 && y < ink.height() && x >= 0 && x < ink.width() && ink.at(y, x)) return true;
    }
    return false;
  }

  double radius_of(const InkComponent& one) const {
    return std::hypot(2 * (one.centre_row() - box.top) / box.height() - 1,
                      2 * (one.centre_column() - box.left) / box.width() - 1);
  }

  Box box;
};

bool is_ring(Box box, const Bitmap& ink) {
  const auto [breadth, extent] = std::minmax({box.height(), box.width()});
  return breadth >= least_breadth && extent <= 2 * breadth &&
         std::ranges::any_of(std::array{0.F, -0.25F, 0.25F},
                             [&](float lean) { return Ring{box}.is_inked(ink, lean); });
}

void drop_if_lettered(const Ring& ring, const InkComponents& page) {
  const auto [breadth, extent] = std::minmax({ring.box.height(), ring.box.width()});
  std::vector<InkComponent*> held;
  int letters = 0, others = 0;
  for (InkComponent& one : page.all) {
    const double radius = ring.radius_of(one);
    if (radius > 1 + ring_slack || one.extent() > extent) continue;
    held.push_back(&one);
    if (16 * one.extent() < breadth) continue;
    ++(radius >= lettering_from && 3 * one.breadth() < breadth ? letters : others);
  }
  if (letters < std::max(least_letters, 2 * others)) return;
  for (InkComponent* one : held) one->drop(Reason::picture);
}

// One thin line, with a few letters stuck to it at most.
bool may_be_arc(const InkComponent& one) {
  return one.is_kept() && one.extent() >= 3 * least_breadth / 2 &&
         one.runs <= 3 * one.box.height() &&
         8 * one.area <= std::int64_t{one.box.height()} * one.box.width();
}

}  // namespace

void drop_stamps(const InkComponents& page) {
  // More are a map's, and would take quadratic time.
  constexpr std::size_t most_arcs = 48;
  std::vector<Box> arcs;
  for (const InkComponent& one : page.all) {
    if (may_be_arc(one)) arcs.push_back(one.box);
  }
  if (arcs.size() > most_arcs) return;
  // A ring is one arc, or two where it has printed badly.
  for (std::size_t i = 0; i < arcs.size(); ++i) {
    for (const Box other : std::span(arcs).subspan(i)) {
      const Box one = arcs[i];
      const Box both = joined(one, other);
      const bool are_close = 4 * both.height() <= 5 * (one.height() + other.height()) &&
                             4 * both.width() <= 5 * (one.width() + other.width());
      if (are_close && is_ring(both, page.ink)) drop_if_lettered({both}, page);
    }
  }
}

}  // namespace hwfast::cleaning
