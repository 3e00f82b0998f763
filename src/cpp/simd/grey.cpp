#include "simd/grey.hpp"

#include "simd/vector.hpp"

namespace hwfast::simd {
namespace {

constexpr int channels_of(Samples samples) {
  return samples == Samples::ycbcr ? 3 : static_cast<int>(samples);
}

constexpr int stretch = 1024;  // the columns whose colour differences are held at a time

// A row's luma, and how far its blue and red lie from that. Every sum fits 16 bits, which lets the
// compiler vectorise the loop at that width.
template <Samples samples>
void split_row(const std::uint8_t* __restrict pixels, int count, std::uint8_t backdrop,
               std::uint8_t* __restrict grey, std::int16_t* __restrict blue,
               std::int16_t* __restrict red) {
  constexpr std::ptrdiff_t channels = channels_of(samples);
  for (int x = 0; x < count; ++x) {
    const std::uint8_t* pixel = pixels + x * channels;
    std::uint16_t level = pixel[0];
    std::int16_t to_blue = 0, to_red = 0;
    if constexpr (samples == Samples::ycbcr) {
      to_blue = static_cast<std::int16_t>(pixel[1] - 128);
      to_red = static_cast<std::int16_t>(pixel[2] - 128);
    } else if constexpr (channels >= 3) {
      level =
          static_cast<std::uint16_t>(77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) / 256;
      to_blue = static_cast<std::int16_t>(pixel[2] - level);
      to_red = static_cast<std::int16_t>(pixel[0] - level);
    }
    if constexpr (channels != 3) {
      const std::uint8_t alpha = pixel[channels - 1];
      level = static_cast<std::uint16_t>(level * alpha + backdrop * (255 - alpha) + 127) / 255;
      const int share = (alpha + 1) / 2;  // of 128
      to_blue = static_cast<std::int16_t>(static_cast<std::int16_t>(to_blue * share) >> 7);
      to_red = static_cast<std::int16_t>(static_cast<std::int16_t>(to_red * share) >> 7);
    }
    grey[x] = level;
    if constexpr (samples != Samples::grey_alpha) {
      blue[x] = to_blue;
      red[x] = to_red;
    }
  }
}

// Writes 128 + the mean of each 2 x 2 differences times gain / 4096. Returns 0 if all are 128.
template <int gain>
std::uint8_t halve(std::int16_t (&rows)[2][stretch], int count, std::uint8_t* __restrict plane) {
  if (count % 2 != 0) {
    for (auto& row : rows) row[count] = row[count - 1];
  }
  std::uint8_t colour = 0;
  for (std::ptrdiff_t x = 0; x < (count + 1) / 2; ++x) {
    const auto sum = static_cast<std::int16_t>(
        8 * (rows[0][2 * x] + rows[1][2 * x] + rows[0][2 * x + 1] + rows[1][2 * x + 1]));
    const auto twice = static_cast<std::int16_t>((sum * gain) >> 16);
    const auto level = static_cast<std::int16_t>((twice + 257) >> 1);
    plane[x] = level > 255 ? 255 : level;
    colour |= plane[x] ^ 128;
  }
  return colour;
}

template <Samples samples>
bool split_as(const std::uint8_t* pixels, int height, int width, std::uint8_t backdrop,
              std::uint8_t* grey, std::uint8_t* chroma) {
  // JFIF's Cb is 0.564 (B - Y), and its Cr 0.713 (R - Y).
  constexpr int blue_gain = samples == Samples::ycbcr ? 4096 : 2311;
  constexpr int red_gain = samples == Samples::ycbcr ? 4096 : 2921;
  const std::ptrdiff_t half_width = (width + 1) / 2, plane = half_width * ((height + 1) / 2);
  std::int16_t blue[2][stretch], red[2][stretch];
  int colour = 0;
  for (std::ptrdiff_t y = 0; y < height; y += 2) {
    for (int x = 0; x < width; x += stretch) {
      const int count = width - x < stretch ? width - x : stretch;
      for (int row = 0; row < 2; ++row) {
        const std::ptrdiff_t at = (y + row < height ? y + row : y) * width + x;
        split_row<samples>(pixels + at * channels_of(samples), count, backdrop, grey + at,
                           blue[row], red[row]);
      }
      if constexpr (samples == Samples::grey_alpha) continue;
      std::uint8_t* to = chroma + y / 2 * half_width + x / 2;
      colour |= halve<blue_gain>(blue, count, to) | halve<red_gain>(red, count, to + plane);
    }
  }
  return colour != 0;
}

bool split(const std::uint8_t* pixels, int height, int width, Samples samples,
           std::uint8_t backdrop, std::uint8_t* grey, std::uint8_t* chroma) {
  const auto convert = samples == Samples::grey_alpha ? split_as<Samples::grey_alpha>
                       : samples == Samples::rgb      ? split_as<Samples::rgb>
                       : samples == Samples::rgba     ? split_as<Samples::rgba>
                                                      : split_as<Samples::ycbcr>;
  return convert(pixels, height, width, backdrop, grey, chroma);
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

const Grey Grey::HWFAST_LEVEL{simd::split, simd::transpose};

}  // namespace hwfast::simd
