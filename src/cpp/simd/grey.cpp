#include "simd/grey.hpp"

#include "simd/vector.hpp"

namespace hwfast::simd {
namespace {

// Every sum fits 16 bits, which lets the compiler vectorise the loop at that width.
template <int channels>
void luma_of(const std::uint8_t* __restrict pixels, std::size_t count, std::uint8_t backdrop,
             std::uint8_t* __restrict grey) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t* pixel = pixels + i * channels;
    std::uint16_t level = pixel[0];
    if constexpr (channels >= 3) {
      level =
          static_cast<std::uint16_t>(77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) / 256;
    }
    if constexpr (channels != 3) {
      const std::uint8_t alpha = pixel[channels - 1];
      level = static_cast<std::uint16_t>(level * alpha + backdrop * (255 - alpha) + 127) / 255;
    }
    grey[i] = level;
  }
}

void luma(const std::uint8_t* pixels, std::size_t count, int channels, std::uint8_t backdrop,
          std::uint8_t* grey) {
  const auto convert = channels == 2 ? luma_of<2> : channels == 3 ? luma_of<3> : luma_of<4>;
  convert(pixels, count, backdrop, grey);
}

constexpr int side = 16;
using Row = std::uint8_t __attribute__((vector_size(side)));

// Interleaving the upper half's rows with the lower half's, four times over, transposes a block.
void transpose_block(const std::uint8_t* from, std::ptrdiff_t from_stride, std::uint8_t* to,
                     std::ptrdiff_t to_stride) {
  Row rows[5][side];
  for (int y = 0; y < side; ++y) rows[0][y] = load<Row>(from + y * from_stride);
  for (int round = 0; round < 4; ++round) {
    for (int y = 0; y < side / 2; ++y) {
      const Row a = rows[round][y];
      const Row b = rows[round][y + side / 2];
      Row* pair = rows[round + 1] + 2 * y;
      pair[0] =
          __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      pair[1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30,
                                        15, 31);
    }
  }
  for (int y = 0; y < side; ++y) store(to + y * to_stride, rows[4][y]);
}

void transpose(const std::uint8_t* from, std::ptrdiff_t from_stride, int height, int width,
               std::uint8_t* to, std::ptrdiff_t to_stride) {
  const int block_height = height - height % side;
  const int block_width = width - width % side;
  for (int x = 0; x < block_width; x += side) {
    for (int y = 0; y < block_height; y += side) {
      transpose_block(from + y * from_stride + x, from_stride, to + x * to_stride + y, to_stride);
    }
  }
  for (int x = 0; x < width; ++x) {
    for (int y = x < block_width ? block_height : 0; y < height; ++y) {
      to[x * to_stride + y] = from[y * from_stride + x];
    }
  }
}

}  // namespace

const Grey Grey::HWFAST_LEVEL{simd::luma, simd::transpose};

}  // namespace hwfast::simd
