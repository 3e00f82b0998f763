#include <algorithm>
#include <cmath>

#include "handwriting/outline.hpp"
#include "handwriting/pose.hpp"

namespace hwfast {
namespace {

constexpr int margin = 2;
// Close enough that the pixels of neighbouring points touch.
constexpr float spacing = 0.85F;

struct Vertex {
  float row, column;
};

// Borders run through the centres of pixels, half a pixel inside the edge of the ink. When pixels
// grow, so does that half, and the outline has to move out by the difference.
void append_vertices(const Outline& outline, float scale, std::vector<Vertex>& vertices) {
  const int count = outline.size();
  const float outwards = std::max(0.F, 0.5F / scale - 0.5F);
  const int reach = static_cast<int>(std::ceil(1 / scale)) % count;
  for (int i = 0; i < count; ++i) {
    Vertex vertex{outline.start_row + outline.rows[i], outline.start_column + outline.columns[i]};
    if (outwards > 0) {
      const int before = i >= reach ? i - reach : i - reach + count;
      const int after = i + reach < count ? i + reach : i + reach - count;
      const float down = outline.rows[after] - outline.rows[before];
      const float along = outline.columns[after] - outline.columns[before];
      const float push = outwards / std::max(std::sqrt(down * down + along * along), 1.F);
      vertex = {vertex.row + push * along, vertex.column - push * down};
    }
    vertices.push_back(vertex);
  }
}

// Turns marks at the crossings of each row into the ink between them.
void fill_between_crossings(Bitmap& crossings, const Bitmap& outlines) {
  for (int y = 0; y < crossings.height(); ++y) {
    Word inside = 0;
    for (int i = 0; i < crossings.words_per_row(); ++i) {
      Word word = crossings.row(y)[i];
      for (int shift = 1; shift < word_bits; shift *= 2) word ^= word << shift;
      word ^= inside;
      inside = Word{0} - (word >> 63);
      crossings.row(y)[i] = word | outlines.row(y)[i];
    }
  }
}

}  // namespace

Bitmap standardise(const Contours& borders, const Pose& pose) {
  if (borders.size() == 0) return Bitmap();
  Outline outline(pose, spacing);
  std::vector<Vertex> vertices;
  std::vector<std::size_t> ends;
  for (int border = 0; border < borders.size(); ++border) {
    outline.follow(borders, border);
    append_vertices(outline, pose.scale, vertices);
    ends.push_back(vertices.size());
  }
  Vertex least = vertices[0], most = least;
  for (const Vertex vertex : vertices) {
    least = {std::min(least.row, vertex.row), std::min(least.column, vertex.column)};
    most = {std::max(most.row, vertex.row), std::max(most.column, vertex.column)};
  }
  const auto pixel_of = [&](Vertex vertex) {
    constexpr float shift = margin + 0.5F;
    return Point{static_cast<int>(vertex.row - least.row + shift),
                 static_cast<int>(vertex.column - least.column + shift)};
  };

  const Point last = pixel_of(most);
  Bitmap ink(last.row + 1 + margin, last.column + 1 + margin);
  Bitmap outlines(ink.height(), ink.width());
  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    Point at = pixel_of(vertices[end - 1]);
    for (; begin < end; ++begin) {
      const Point to = pixel_of(vertices[begin]);
      do {
        const Point next{at.row + std::clamp(to.row - at.row, -1, 1),
                         at.column + std::clamp(to.column - at.column, -1, 1)};
        // A step between two rows crosses the upper one.
        const Point upper = next.row < at.row ? next : at;
        ink.row(upper.row)[upper.column / word_bits] ^= Word{next.row != at.row}
                                                        << (upper.column % word_bits);
        at = next;
        outlines.set(at.row, at.column);
      } while (at.row != to.row || at.column != to.column);
    }
  }
  fill_between_crossings(ink, outlines);
  return ink;
}

}  // namespace hwfast
