#include "drawing.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>

namespace fuzz {
namespace {

struct Pen {
  Image& image;
  std::uint8_t tone;
  int size;

  void block(int top, int left, int height, int width) const {
    const int begin = std::max(left, 0), end = std::min(left + width, image.width);
    if (begin >= end) return;
    for (int y = std::max(top, 0); y < std::min(top + height, image.height); ++y) {
      std::fill_n(image.first_row() + y * image.stride + begin, end - begin, tone);
    }
  }

  void line(int y, int x, int down, int right, int spacing = 1) const {
    const int steps = std::max({std::abs(down), std::abs(right), 1});
    for (int step = 0; step <= steps; step += spacing) {
      block(y + down * step / steps, x + right * step / steps, size, size);
    }
  }
};

// A row of scrawls. With few shapes they repeat, as print does.
void write_row(const Pen& pen, Choices& choose, int top, int left) {
  const int side = choose.between(3, 48), gap = choose.between(0, 24);
  const int shapes = choose.between(1, 64), fall = choose.between(-6, 6);
  std::minstd_rand text(choose.byte());
  for (; left < pen.image.width; left += side + gap, top += fall / 2) {
    if (text() % 6 == 0) continue;
    std::minstd_rand shape(1000 + 7919 * (text() % shapes));
    int y = side, x = 0;
    for (int stroke = 0; stroke < 5; ++stroke) {
      const int next_y = shape() % side, next_x = shape() % side;
      pen.line(top + y, left + x, next_y - y, next_x - x);
      y = next_y;
      x = next_x;
    }
  }
}

void draw_mark(Image& image, Choices& choose) {
  const int kind = choose.between(0, 7);
  Pen pen{image, choose.byte(), choose.between(1, 6)};
  const int y = choose.between(0, image.height), x = choose.between(0, image.width);
  const int height = choose.between(0, image.height), width = choose.between(0, image.width);
  if (kind == 0) {
    pen.block(y - height / 2, x - width / 2, height, width);
  } else if (kind == 1) {
    pen.line(y, x, height - y, width - x);
  } else if (kind == 2) {
    const int pitch = choose.between(8, 200), spacing = choose.between(1, 9);
    for (int row = y; row < image.height; row += pitch) {
      pen.line(row, 0, height / 16, image.width, spacing);
    }
  } else if (kind == 3) {
    std::minstd_rand random(y + x);
    for (int specks = std::min(height * width / 8, 4000); specks > 0; --specks) {
      const int row = random() % image.height;
      pen.block(row, random() % image.width, pen.size, pen.size);
    }
  } else if (kind == 4) {
    for (int i = 0; i < std::min(height, 64); ++i) {
      pen.tone = choose.byte();
      pen.block(y + i / 8, x + i % 8, 1, 1);
    }
  } else {
    write_row(pen, choose, y, x / 4);
  }
}

}  // namespace

Image draw_image(Choices& choose, int longest_side, std::uint8_t paper) {
  Image image{choose.between(0, longest_side), choose.between(0, longest_side), 0, {}};
  if (choose.rarely()) {
    image.height = image.height % 4;
    image.width *= 24;
    if (choose.byte() % 2 == 1) std::swap(image.height, image.width);
  }
  if (image.height == 0 || image.width == 0) return image;
  const int pitch = image.width + choose.one_of({0, 0, 1, 37});
  image.stride = choose.one_of({pitch, pitch, -pitch});
  image.bytes.assign((image.height - 1) * pitch + image.width, paper);
  for (int marks = choose.between(0, 24); marks > 0 && !choose.empty(); --marks) {
    draw_mark(image, choose);
  }
  return image;
}

}  // namespace fuzz
