// Reads a fuzzer's bytes as a run of choices. Past their end, every byte is 0.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

namespace fuzz {

class Choices {
 public:
  explicit Choices(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  bool empty() const { return bytes_.empty(); }

  std::uint8_t byte() {
    if (empty()) return 0;
    const std::uint8_t first = bytes_.front();
    bytes_ = bytes_.subspan(1);
    return first;
  }

  // Both ends count. They lie less than 2^16 apart.
  int between(int low, int high) {
    int number = byte();
    if (high - low > 255) number += byte() << 8;
    return low + number % (high - low + 1);
  }

  bool rarely() { return byte() >= 250; }

  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[byte() % values.size()];
  }

  // Mostly a number in a range, and now and then one that a careless caller might pass.
  int usually_between(int low, int high) {
    return rarely() ? one_of({0, -1, INT32_MAX, INT32_MIN, 1 << 30}) : between(low, high);
  }

 private:
  std::span<const std::uint8_t> bytes_;
};

}  // namespace fuzz
