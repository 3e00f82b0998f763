#include "handwriting/features/allograph_descriptor.hpp"

#include <algorithm>
#include <cmath>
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
    std::ranges::copy(shape.coordinates, &coordinates_[waiting_ * shape_axes]);
    std::ranges::copy(shape.shares, &shares_[waiting_ * letter_parts]);
    for (int part = 0; part < letter_parts; ++part) masses_[part] += shape.shares[part];
    if (++waiting_ == batch) flush();
  }

  Values sums(std::span<const std::int16_t> centres) {
    if (waiting_ % 2 != 0) std::fill_n(&shares_[waiting_++ * letter_parts], letter_parts, 0);
    flush();
    Values residuals;
    for (int part = 0; part < letter_parts; ++part) {
      const float mass = masses_[part];
      for (int i = part * shape_axes; i < (part + 1) * shape_axes; ++i) {
        residuals[i] = (sums_[i] - mass * centres[i]) * (1.F / (Shapes::unit * Shapes::whole));
      }
    }
    return residuals;
  }

 private:
  static constexpr int batch = Shapes::batch;

  void flush() {
    simd::use<Shapes>().add_weighted(coordinates_.data(), shares_.data(),
                                     std::exchange(waiting_, 0), sums_.data());
  }

  alignas(64) Values sums_{};
  std::array<std::int16_t, batch * shape_axes> coordinates_{};
  std::array<std::int16_t, batch * letter_parts> shares_{};
  std::array<std::int32_t, letter_parts> masses_{};
  int waiting_ = 0;
};

Values sum(Values a, const Values& b) {
  for (int i = 0; i < allograph_values; ++i) a[i] += b[i];
  return a;
}

// Divides each part's sum by its length to the power 3/4: most of the way to intra-normalisation.
// The floor keeps it from making much of a part that a short text hardly has.
Values damped(Values sums) {
  constexpr float floor = 0.1F;
  std::array<float, letter_parts> lengths, factors;
  float mean = 0, total = 0;
  for (int part = 0; part < letter_parts; ++part) {
    lengths[part] = std::sqrt(squared_length(&sums[part * shape_axes], shape_axes));
    mean += lengths[part] / letter_parts;
  }
  for (int part = 0; part < letter_parts; ++part) {
    const float root = std::sqrt(lengths[part] + floor * mean + 1e-9F);
    factors[part] = 1 / (root * std::sqrt(root));
    total += (lengths[part] * factors[part]) * (lengths[part] * factors[part]);
  }
  for (int part = 0; part < letter_parts; ++part) {
    const float factor = factors[part] / std::sqrt(total + 1e-9F);
    for (float& value : std::span(&sums[part * shape_axes], shape_axes)) value *= factor;
  }
  return sums;
}

std::uint8_t* write_values(const Values& sums, std::uint8_t* bytes) {
  for (const float value : damped(sums)) {
    // Made positive first, since the conversion rounds towards zero.
    *bytes++ = std::clamp(static_cast<int>(value / allograph_unit + 1024.5F) - 1024, -127, 127);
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
    levels[i] = (difference[i] > -edge) + (difference[i] > 0) + (difference[i] > edge);
    outer += levels[i] == 0 || levels[i] == 3;
  }
  const float step = std::sqrt(square / (allograph_values / 4.F + 2 * outer));
  const auto count = static_cast<int>(step / allograph_step_unit + 0.5F);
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
    for (const float pen : pens) *bytes++ = static_cast<std::uint8_t>(255 * size * pen + 0.5F);
  }
}

// The columns that part the keys into quarters, which lie side by side.
std::array<float, quarters - 1> quartiles(const std::vector<Edgel>& keys) {
  std::array<float, quarters - 1> cuts{};
  std::vector<float> columns(keys.size());
  std::ranges::transform(keys, columns.begin(), &Edgel::column);
  auto from = columns.begin();
  for (int i = 1; i < quarters && !keys.empty(); ++i) {
    const auto cut = columns.begin() + keys.size() * i / quarters;
    std::nth_element(from, cut, columns.end());
    cuts[i - 1] = *(from = cut);
  }
  return cuts;
}

}  // namespace

std::vector<std::uint8_t> describe_allographs(const Contours& contours,
                                              const SkewAndScale& geometry) {
  const Outline outline(contours, geometry);
  const LocalShapes shapes(outline);
  const auto cuts = quartiles(shapes.keys());
  std::vector<std::uint8_t> description(allograph_description_size);
  std::uint8_t* bytes = description.data();
  for (int window = 0; window < std::ssize(windows); ++window) {
    std::vector<Residuals> residuals(quarters);
    sort_shapes(shapes, window, [&](const SortedShape& shape) {
      const float column = shapes.keys()[shape.key].column;
      residuals[(column >= cuts[0]) + (column >= cuts[1]) + (column >= cuts[2])].add(shape);
    });
    std::vector<Values> sums;
    sums.reserve(quarters);
    for (Residuals& quarter : residuals) sums.push_back(quarter.sums(part_centres(window)));

    const Values left = sum(sums[0], sums[1]), right = sum(sums[2], sums[3]);
    bytes = write_values(sum(left, right), bytes);
    bytes = write_difference(left, right, bytes);
    bytes = write_difference(sums[0], sums[1], bytes);
    bytes = write_difference(sums[2], sums[3], bytes);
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
