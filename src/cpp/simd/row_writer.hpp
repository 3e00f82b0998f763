// Writes a new image of mostly zeros, a row at a time. For the sources in simd/ alone.
#pragma once

#include "simd/bits.hpp"

namespace hwfast::simd {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

// An ordinary store first fetches the line that it overwrites. For an image that does not fit the
// cache it is quicker to build each row in a buffer and stream that to memory. That ends at
// 32 MiB: from there on the allocator hands out fresh pages, which come zeroed and cached.
template <class Pixel>
class RowWriter {
 public:
  explicit RowWriter(ImageView<Pixel> out) : out_(out) {
    const std::size_t mebibytes = row_bytes() * out.height >> 20;
    streams_ = can_stream && out.width <= widest && mebibytes >= 12 && mebibytes < 32;
  }

  // Lets `fill(row)` set pixels in a row of zeros.
  template <class Fill>
  void write(int y, Fill fill) {
    Pixel* const row = streams_ ? buffer_ : row_of(out_, y);
    std::memset(row, 0, row_bytes());
    fill(row);
    if (streams_) stream_to(row_of(out_, y), y == 0 || y == out_.height - 1);
  }

 private:
  static constexpr int widest = 4096, line = 64 / sizeof(Pixel);
#ifdef __x86_64__
  static constexpr bool can_stream = true;
#else
  static constexpr bool can_stream = false;
#endif

  std::size_t row_bytes() const { return out_.width * sizeof(Pixel); }

  // Streams whole cache lines only. A row that may be the last waits for all earlier stores.
  void stream_to([[maybe_unused]] Pixel* row, [[maybe_unused]] bool may_be_last) const {
#ifdef __x86_64__
    int x = 0;
    for (; x < out_.width && reinterpret_cast<std::uintptr_t>(row + x) % 64 != 0; ++x) {
      row[x] = buffer_[x];
    }
    for (; x + line <= out_.width; x += line) {
      for (int i = x; i < x + line; i += line / 4) {
        _mm_stream_si128(reinterpret_cast<__m128i*>(row + i), load<__m128i>(buffer_ + i));
      }
    }
    for (; x < out_.width; ++x) row[x] = buffer_[x];
    if (may_be_last) _mm_sfence();
#endif
  }

  ImageView<Pixel> out_;
  bool streams_;
  Pixel buffer_[widest];
};

}  // namespace
}  // namespace hwfast::simd
