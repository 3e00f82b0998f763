#include "handwriting/geometry/deskew.hpp"

#include <algorithm>
#include <cmath>

#include "handwriting/traversal.hpp"

namespace hwfast {
namespace {

constexpr int margin = 2;

// The pixel on the deskewed page for each step of each contour, and one for each lone pixel.
struct Vertices {
  std::vector<Point> all;
  std::vector<std::size_t> ends;
};

// Contours run through the centres of pixels, half a pixel inside the edge of the ink. When pixels
// grow, so does that half, and a vertex has to move out by the difference. The table is indexed by
// the codes that lead to the vertex and away from it.
std::array<Place, 64> outward_moves(const Deskewing& deskew, float scale) {
  const float outwards = std::max(0.F, 0.5F - 0.5F * scale);
  std::array<Place, 64> moves{};
  for (int codes = 0; codes < 64; ++codes) {
    const Point in = chain_steps[codes / 8], out = chain_steps[codes % 8];
    const float down = in.row + out.row, along = in.column + out.column;
    const float push = outwards / std::max(std::sqrt(down * down + along * along), 1.F);
    moves[codes] = deskew(push * along, -push * down);
  }
  return moves;
}

Vertices find_vertices(const Contours& contours, const SkewAndScale& geometry) {
  const Deskewing deskew(geometry);
  const auto moves = outward_moves(deskew, geometry.scale);
  // Truncation rounds only what is positive.
  constexpr double far = 1 << 30;
  const auto nearest = [](float x) { return static_cast<int>(x + (far + 0.5)) - (1 << 30); };

  Vertices vertices;
  vertices.all.resize(contours.codes.size() + contours.size());
  std::size_t count = 0;
  for (int contour = 0; contour < contours.size(); ++contour) {
    const std::int64_t begin = contours.offsets[contour], end = contours.offsets[contour + 1];
    Point at = contours.starts[contour];
    const auto add = [&](Place move) {
      const Place place = deskew(at.row, at.column);
      vertices.all[count++] = {nearest(place.row + move.row), nearest(place.column + move.column)};
    };
    if (begin == end) add({0, 0});
    for (std::int64_t i = begin, before = end - 1; i < end; before = i++) {
      add(moves[8 * contours.codes[before] + contours.codes[i]]);
      at = after_step(at, contours.codes[i]);
    }
    vertices.ends.push_back(count);
  }
  vertices.all.resize(count);
  return vertices;
}

// Turns marks at the crossings of each row into the ink between them.
void fill_between_crossings(Bitmap& crossings, const Bitmap& edges) {
  for (int y = 0; y < crossings.height(); ++y) {
    Word inside = 0;
    for (int i = 0; i < crossings.words_per_row(); ++i) {
      Word word = crossings.row(y)[i];
      for (int shift = 1; shift < word_bits; shift *= 2) word ^= word << shift;
      word ^= inside;
      inside = Word{0} - (word >> 63);
      crossings.row(y)[i] = word | edges.row(y)[i];
    }
  }
}

}  // namespace

Bitmap deskew_and_rescale(const Contours& contours, const SkewAndScale& geometry) {
  if (contours.size() == 0) return Bitmap();
  const Vertices vertices = find_vertices(contours, geometry);
  Point least = vertices.all[0], most = least;
  for (const Point vertex : vertices.all) {
    least = {std::min(least.row, vertex.row), std::min(least.column, vertex.column)};
    most = {std::max(most.row, vertex.row), std::max(most.column, vertex.column)};
  }
  const Point origin{least.row - margin, least.column - margin};
  Bitmap ink(most.row + 1 + margin - origin.row, most.column + 1 + margin - origin.column);
  Bitmap edges(ink.height(), ink.width());

  // Both bitmaps are laid out alike, so one bit number serves for a pixel of either.
  Word *crossing_bits = ink.row(0), *edge_bits = edges.row(0);
  const std::int64_t row_bits = ink.stride() * word_bits;
  const auto sign = [](int x) { return (x > 0 ? 1 : 0) - (x < 0 ? 1 : 0); };
  std::size_t begin = 0;
  for (const std::size_t end : vertices.ends) {
    Point at = vertices.all[end - 1];
    std::uint64_t bit = (at.row - origin.row) * row_bits + at.column - origin.column;
    for (; begin < end; ++begin) {
      const Point to = vertices.all[begin];
      do {
        const Point step{sign(to.row - at.row), sign(to.column - at.column)};
        const std::uint64_t next = bit + step.row * row_bits + step.column;
        // A step between two rows crosses the upper one.
        const std::uint64_t upper = std::min(bit, next);
        crossing_bits[upper / word_bits] ^= static_cast<Word>(step.row & 1) << upper % word_bits;
        edge_bits[next / word_bits] |= Word{1} << next % word_bits;
        at = {at.row + step.row, at.column + step.column};
        bit = next;
      } while (((at.row ^ to.row) | (at.column ^ to.column)) != 0);
    }
  }
  fill_between_crossings(ink, edges);
  return ink;
}

}  // namespace hwfast
