#include "simd/pack.hpp"

#include "simd/bits.hpp"

namespace hwfast::simd {
namespace {

void in_range(const std::uint8_t* bytes, int width, std::uint8_t low, std::uint8_t high,
              Word* words) {
  const std::uint8_t span = high - low;
  const auto word_at = [&](const std::uint8_t* from) {
    Word word = 0;
    for (int i = 0; i < 64; i += vector_bytes) {
      word |= Word{bits_of(load<U8s>(from + i) - low <= span)} << i;
    }
    return word;
  };
  const int whole = width / 64, rest = width % 64;
  for (int i = 0; i < whole; ++i) words[i] = word_at(bytes + 64 * i);
  if (rest == 0) return;
  if (whole > 0) {
    words[whole] = word_at(bytes + width - 64) >> (64 - rest);
  } else {
    std::uint8_t padded[64] = {};
    std::memcpy(padded, bytes, width);
    words[0] = word_at(padded) & last_word_mask(width);
  }
}

void below(const std::uint8_t* bytes, int width, std::uint8_t limit, std::uint8_t* out) {
  if (width < vector_bytes) {
    for (int x = 0; x < width; ++x) out[x] = bytes[x] < limit ? 1 : 0;
    return;
  }
  const auto compare = [=](int x) { store(out + x, (load<U8s>(bytes + x) < limit) & 1); };
  // The first and last vectors overlap the rest, whose stores are then all aligned.
  compare(0);
  const int aligned = static_cast<int>(-reinterpret_cast<std::uintptr_t>(out) % vector_bytes);
  for (int x = aligned; x < width - vector_bytes; x += vector_bytes) compare(x);
  compare(width - vector_bytes);
}

void unpack(const Word* words, int width, std::uint8_t* bytes) {
  write_row(bytes, width, [&](int i, std::uint8_t* to) {
    const Word word = words[i];
    for (int x = 0; x < 64; x += vector_bytes) store(to + x, byte_mask(word >> x) & 1);
  });
}

void copy(const Word* from, int first, int width, Word* to) {
  const int count = words_for(width), shift = first % 64;
  from += first / 64;
  int i = 0;
  for (; i + lanes<U64s> <= count; i += lanes<U64s>) store(to + i, shifted<U64s>(from + i, shift));
  for (; i < count; ++i) to[i] = shifted<Word>(from + i, shift);
  if (count > 0) to[count - 1] &= last_word_mask(width);
}

std::int64_t count(BitView ink, Box box) {
  const int first = box.left / 64, last = (box.right - 1) / 64;
  const Word before = ~(~Word{0} << box.left % 64), after = ~last_word_mask(box.right);
  std::int64_t total = 0;
  for (int y = box.top; y < box.bottom; ++y) {
    const Word* words = row_of(ink, y);
    for (int i = first; i <= last; ++i) total += count_bits(words[i]);
    total -= count_bits(words[first] & before) + count_bits(words[last] & after);
  }
  return total;
}

}  // namespace

const Pack Pack::HWFAST_LEVEL{simd::in_range, simd::below, simd::unpack, simd::copy, simd::count};

}  // namespace hwfast::simd
