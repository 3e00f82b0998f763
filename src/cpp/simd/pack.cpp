#include "simd/pack.hpp"

#include "simd/vector.hpp"

namespace hwfast::simd {
namespace {

void in_range(const std::uint8_t* bytes, int width, std::uint8_t low, std::uint8_t high,
              std::uint64_t* words) {
  const std::uint8_t span = high - low;
  const auto word_at = [&](const std::uint8_t* from) {
    std::uint64_t word = 0;
    for (int i = 0; i < 64; i += vector_bytes) {
      word |= std::uint64_t{bits_of(load<U8s>(from + i) - low <= span)} << i;
    }
    return word;
  };
  for (int i = 0; i < width / 64; ++i) words[i] = word_at(bytes + 64 * i);
  if (const int rest = width % 64; rest != 0) {
    std::uint8_t tail[64] = {};
    std::memcpy(tail, bytes + width - rest, rest);
    words[width / 64] = word_at(tail) & ((std::uint64_t{1} << rest) - 1);
  }
}

void unpack(const std::uint64_t* words, int width, std::uint8_t* bytes) {
  for (int x = 0; x < width; ++x) bytes[x] = (words[x / 64] >> (x % 64)) & 1;
}

}  // namespace

const Pack Pack::HWFAST_LEVEL{simd::in_range, simd::unpack};

}  // namespace hwfast::simd
