#include "simd/histogram.hpp"

#include "simd/bits.hpp"

namespace hwfast::simd {
namespace {

int drop_blank(const std::uint8_t* pixels, int groups, std::uint8_t paper, std::uint8_t* kept) {
  constexpr int batch = 8;
  const Word blank = paper * 0x0101010101010101ULL;
  std::uint8_t* next = kept;
  const auto sift = [&](const std::uint8_t* from) {
    const auto group = load<Word>(from);
    store(next, group);
    next += group != blank ? sizeof group : 0;
  };
  for (; groups >= batch; groups -= batch, pixels += 8 * batch) {
    U64s differing{};
    for (int x = 0; x < 8 * batch; x += vector_bytes) differing |= load<U64s>(pixels + x) ^ blank;
    if (nonzero_lanes(differing) == 0) continue;
    for (int i = 0; i < batch; ++i) sift(pixels + 8 * i);
  }
  for (int i = 0; i < groups; ++i) sift(pixels + 8 * i);
  return static_cast<int>((next - kept) / 8);
}

}  // namespace

const Sieve Sieve::HWFAST_LEVEL{simd::drop_blank};

}  // namespace hwfast::simd
