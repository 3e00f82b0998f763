#include "kernels/arguments.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numeric>
#include <stdexcept>

namespace hwfast {
namespace {

constexpr std::int64_t longest_side = 1 << 24, most_rows = 1 << 30;

[[noreturn]] void refuse_size(const char* name, std::int64_t rows, std::int64_t columns,
                              const char* limits) {
  throw std::invalid_argument("the shape " + shape_text(rows, columns) + " of " + name +
                              " is outside the limits: " + limits);
}

}  // namespace

void refuse(std::string_view name, std::string_view rule, std::string_view given) {
  std::string message = std::string(name).append(" must ").append(rule);
  if (!given.empty()) message.append(", not ").append(given);
  throw std::invalid_argument(message);
}

std::string text_of(double number) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.16g", number);
  return text.data();
}

std::string shape_text(std::int64_t rows, std::int64_t columns) {
  return std::string("(").append(std::to_string(rows)).append(", ") + std::to_string(columns) + ")";
}

void check_image_size(const char* name, std::int64_t height, std::int64_t width) {
  if (std::min(height, width) < 0 || std::max(height, width) > longest_side ||
      height * width > INT32_MAX) {
    refuse_size(name, height, width, "fewer than 2**31 pixels, and 0 to 2**24 along a side");
  }
}

void check_table_size(const char* name, std::int64_t rows, std::int64_t columns) {
  if (rows < 0 || rows > most_rows || columns < 1 || columns > longest_side) {
    refuse_size(name, rows, columns, "0 to 2**30 rows, and 1 to 2**24 columns");
  }
}

void check_finite(const char* name, Table table) {
  // x - x is zero, or else NaN. Many lanes and no early exit let this run as fast as memory does.
  constexpr std::ptrdiff_t lanes = 32;
  const auto fault = [](float x) { return std::bit_cast<std::uint32_t>(x - x); };
  std::array<std::uint32_t, lanes> faults{};
  const float *at = table.row(0), *end = table.row(table.height);
  for (; end - at >= lanes; at += lanes) {
    for (int i = 0; i < lanes; ++i) faults[i] |= fault(at[i]);
  }
  for (int i = 0; i < end - at; ++i) faults[i] |= fault(at[i]);
  if (std::isnan(
          std::bit_cast<float>(std::reduce(faults.begin(), faults.end(), 0U, std::bit_or())))) {
    refuse(name, "not hold NaN, infinity or numbers too large for float32");
  }
}

void check_samples_and_prototypes(Table samples, Table prototypes) {
  if (prototypes.height == 0) refuse("prototypes", "have at least one row");
  if (prototypes.width != samples.width) {
    refuse("prototypes", "have the samples' " + text_of(samples.width) + " columns",
           text_of(prototypes.width));
  }
  check_finite("samples", samples);
  check_finite("prototypes", prototypes);
}

}  // namespace hwfast
