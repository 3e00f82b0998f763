#include "handwriting/features/allograph_descriptor.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "simd/level.hpp"

namespace hwfast {
namespace {

using simd::Shapes;

constexpr int quarters = 4;

using Values = std::array<float, allograph_values>;

// Eight partial sums, which the compiler may keep in vectors without changing the result.
float squared_length(const float* values, int count) {
  std::array<float, 8> sums{};
  for (int i = 0; i < count; i += 8) {
    for (int lane = 0; lane < 8; ++lane) sums[lane] += values[i + lane] * values[i + lane];
  }
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

// Sums the differences between shapes and the parts' centres, a batch of shapes at a time.
class Residuals {
 public:
  void add(const SortedShape& shape) {
    std::memcpy(&coordinates_[waiting_ * shape_axes], shape.coordinates.data(),
                shape.coordinates.size_bytes());
    std::memcpy(&shares_[waiting_ * letter_parts], shape.shares.data(), shape.shares.size_bytes());
    if (++waiting_ == batch) flush();
  }

  // Once, after the last shape.
  const Values& finish(std::span<const std::int16_t> centres) {
    if (waiting_ % 2 != 0) std::fill_n(&shares_[waiting_++ * letter_parts], letter_parts, 0);
    flush();
    for (int part = 0; part < letter_parts; ++part) {
      const float mass = masses_[part];
      for (int i = part * shape_axes; i < (part + 1) * shape_axes; ++i) {
        sums_[i] = (sums_[i] - mass * centres[i]) * (1.F / (Shapes::unit * Shapes::whole));
      }
    }
    return sums_;
  }

 private:
  static constexpr int batch = Shapes::batch;

  void flush() {
    simd::use<Shapes>().add_weighted(coordinates_.data(), shares_.data(),
                                     std::exchange(waiting_, 0), sums_.data(), masses_.data());
  }

  alignas(64) Values sums_{};
  std::array<std::int16_t, batch * shape_axes> coordinates_{};
  std::array<std::int16_t, batch * letter_parts> shares_{};
  std::array<std::int32_t, letter_parts> masses_{};
  int waiting_ = 0;
};

Values sum(const Values& a, const Values& b) {
  Values both;
  for (int i = 0; i < allograph_values; ++i) both[i] = a[i] + b[i];
  return both;
}

// Divides each part's sum by its length to the power 3/4: most of the way to intra-normalisation.
// The floor keeps it from making much of a part that a short text hardly has.
Values damped(const Values& sums) {
  constexpr float floor = 0.1F;
  std::array<float, letter_parts> lengths, factors;
  for (int part = 0; part < letter_parts; ++part) {
    lengths[part] = squared_length(&sums[part * shape_axes], shape_axes);
  }
  for (float& length : lengths) length = std::sqrt(length);
  const float mean = std::accumulate(lengths.begin(), lengths.end(), 0.F) / letter_parts;
  for (int part = 0; part < letter_parts; ++part) {
    const float root = std::sqrt(lengths[part] + floor * mean + 1e-9F);
    factors[part] = 1 / (root * std::sqrt(root));
    lengths[part] *= factors[part];
  }
  const float total = std::sqrt(squared_length(lengths.data(), letter_parts) + 1e-9F);
  Values values;
  for (int part = 0; part < letter_parts; ++part) {
    const float factor = factors[part] / total;
    for (int i = part * shape_axes; i < (part + 1) * shape_axes; ++i) values[i] = sums[i] * factor;
  }
  return values;
}

std::uint8_t* write_values(const Values& sums, std::uint8_t* bytes) {
  for (const float value : damped(sums)) {
    // Made positive first, since the conversion rounds towards zero.
    const auto count = static_cast<std::int16_t>(value / allograph_unit + 1024.5F);
    *bytes++ = std::clamp<std::int16_t>(count - 1024, -127, 127);
  }
  return bytes;
}

// The step is set so that the difference keeps its length, by which noise is measured.
std::uint8_t* write_difference(const Values& sums, const Values& other_sums, std::uint8_t* bytes) {
  Values difference = damped(sums);
  const Values other = damped(other_sums);
  for (int i = 0; i < allograph_values; ++i) difference[i] = (difference[i] - other[i]) / 2;
  const float square = squared_length(difference.data(), allograph_values);
  const float edge = std::sqrt(square / allograph_values);

  std::array<std::uint8_t, allograph_values> levels;
  int outer = 0;
  for (int i = 0; i < allograph_values; ++i) {
    const int low = difference[i] > -edge ? 0 : 1, high = difference[i] > edge ? 1 : 0;
    levels[i] = (difference[i] > 0 ? 2 : 1) + high - low;
    outer += low + high;
  }
  const float step = std::sqrt(square / (allograph_values / 4.F + 2 * outer));
  const auto count = std::lround(step / allograph_step_unit);
  *bytes++ = count & 255;
  *bytes++ = count >> 8;
  constexpr int size = allograph_values / 4;
  for (int i = 0; i < size; ++i) {
    bytes[i] =
        levels[i] | levels[size + i] << 2 | levels[2 * size + i] << 4 | levels[3 * size + i] << 6;
  }
  return bytes + size;
}

// The quadweight kernel round a value, on nodes that start at `least` and grow by a factor of
// e to the `step`.
std::array<float, size_and_pen_side> bump(float value, float least, float step) {
  const float place = std::clamp(std::log(value / least) / step, 0.F, size_and_pen_side - 1.F);
  std::array<float, size_and_pen_side> heights;
  for (int node = 0; node < size_and_pen_side; ++node) {
    const float near = std::max(0.F, 1 - (node - place) * (node - place) / 9);
    heights[node] = (near * near) * (near * near);
  }
  return heights;
}

void write_size_and_pen(float scale, float pen_width, std::uint8_t* bytes) {
  // A contour runs through the middles of the outer pixels, and so misses one pixel of the pen.
  const auto pens = bump(pen_width + 1, 1.3F, 0.2F);
  for (const float size : bump(scale, 0.2F, 0.3F)) {
    for (const float pen : pens) *bytes++ = std::lround(255 * size * pen);
  }
}

}  // namespace

std::vector<std::uint8_t> describe_allographs(const Contours& contours,
                                              const SkewAndScale& geometry) {
  const Outline outline(contours, geometry);
  const LocalShapes shapes(outline);
  const auto quarter_of = shapes.strips(quarters);
  std::vector<std::uint8_t> description(allograph_description_size);
  std::uint8_t* bytes = description.data();
  for (int window = 0; window < std::ssize(windows); ++window) {
    std::vector<Residuals> residuals(quarters);
    sort_shapes(shapes, window,
                [&](const SortedShape& shape) { residuals[quarter_of[shape.key]].add(shape); });
    const auto sums_of = [&](int i) -> const Values& {
      return residuals[i].finish(part_centres(window));
    };
    const Values &first = sums_of(0), &second = sums_of(1);
    const Values &third = sums_of(2), &fourth = sums_of(3);

    const Values left = sum(first, second), right = sum(third, fourth);
    bytes = write_values(sum(left, right), bytes);
    bytes = write_difference(left, right, bytes);
    bytes = write_difference(first, second, bytes);
    bytes = write_difference(third, fourth, bytes);
  }
  write_size_and_pen(geometry.scale, outline.pen_width(), bytes);
  return description;
}

void embed_allographs(std::span<const std::uint8_t> description,
                      std::span<float, allograph_embedding_size> embedding) {
  auto value = embedding.begin();
  for (std::size_t window = 0; window < windows.size(); ++window) {
    for (const auto byte :
         description.subspan(window * window_description_size, allograph_values)) {
      *value++ = static_cast<std::int8_t>(byte) * (allograph_unit * allograph_gain);
    }
  }
  for (const auto byte : description.last(size_and_pen_values)) *value++ = byte * size_and_pen_unit;
}

}  // namespace hwfast
