#include "exercise.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <memory>
#include <random>
#include <string_view>
#include <vector>

#include "drawing.hpp"

namespace fuzz {
namespace {

using Ink = std::unique_ptr<hwfast_bitmap, decltype(&hwfast_bitmap_free)>;

void expect(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s (%s)\n", promise, hwfast_last_error());
  std::abort();
}

class Exercise {
 public:
  explicit Exercise(std::span<const std::uint8_t> bytes) : choose_(bytes) {}

  std::uint64_t digest() const { return digest_; }

  void anything() {
    const int topic = choose_.between(0, 7);
    if (topic < 3) return image_kernels();
    if (topic < 5) return learning_kernels();
    if (topic < 6) return correlations();
    const int longest_side = choose_.one_of({40, 200, 400, 900});
    Image scan = draw_image(choose_, longest_side, 255 - choose_.byte());
    hwfast_page* page = nullptr;
    expect(ok(hwfast_clean(scan.first_row(), scan.height, scan.width, scan.stride, &page)),
           "any scan is cleaned");
    read_page(page);
    hwfast_page_free(page);
  }

  void read_page(const hwfast_page* page) {
    const Ink ink = make(hwfast_page_ink, page);
    const auto describe = [&](auto write, std::size_t size) {
      auto descriptor = room<float>(size);
      if (!ok(write(page, descriptor.data(), descriptor.size()))) return;
      expect(hwfast_page_is_blank(page) == 0, "a blank page has no descriptor");
      note(descriptor);
    };
    describe(hwfast_page_descriptor, hwfast_descriptor_size());
    describe(hwfast_page_allograph_descriptor, hwfast_allograph_descriptor_size());
    hwfast_layout* layout = nullptr;
    expect(ok(hwfast_page_layout(page, &layout)), "any page has a layout");
    const int lines = hwfast_layout_line_count(layout), words = hwfast_layout_word_count(layout);
    note_boxes(hwfast_layout_lines(layout), lines, ink.get());
    note_boxes(hwfast_layout_words(layout), words, ink.get());
    for (const int line : std::span(hwfast_layout_word_lines(layout), words)) {
      expect(line >= 0 && line < lines, "each word is on a line");
      note(&line, 1);
    }
    hwfast_layout_free(layout);
  }

 private:
  template <class Element>
  void note(const Element* elements, std::size_t count) {
    if (count == 0) return;
    const std::string_view bytes(reinterpret_cast<const char*>(elements), count * sizeof(Element));
    digest_ = digest_ * 31 + std::hash<std::string_view>{}(bytes);
  }

  template <class Element>
  void note(const std::vector<Element>& elements) {
    note(elements.data(), elements.size());
  }

  void note_boxes(const std::int32_t* boxes, int count, const hwfast_bitmap* ink) {
    note(boxes, 4 * count);
    for (const std::int32_t* box = boxes; count-- > 0; box += 4) {
      expect(0 <= box[0] && box[0] < box[2] && box[2] <= hwfast_bitmap_height(ink) && 0 <= box[1] &&
                 box[1] < box[3] && box[3] <= hwfast_bitmap_width(ink),
             "boxes lie in the image");
    }
  }

  bool ok(hwfast_status status) {
    note(&status, 1);
    expect(status != HWFAST_INTERNAL_ERROR && status != HWFAST_OUT_OF_MEMORY,
           "only input is at fault");
    expect(status == HWFAST_OK || *hwfast_last_error() != '\0', "a failure has a message");
    return status == HWFAST_OK;
  }

  // A buffer for results, rarely too short.
  template <class Element>
  std::vector<Element> room(std::size_t size) {
    return std::vector<Element>(choose_.rarely() ? size / 2 : size);
  }

  // Calls `kernel(ink, options..., buffer, capacity)`.
  template <class Pixel, class Kernel, class... Options>
  void paint(Kernel kernel, const hwfast_bitmap* ink, Options... options) {
    auto pixels = room<Pixel>(hwfast_bitmap_height(ink) * std::size_t(hwfast_bitmap_width(ink)));
    if (ok(kernel(ink, options..., pixels.data(), pixels.size()))) note(pixels);
  }

  template <class Kernel, class... Arguments>
  Ink make(Kernel kernel, Arguments... arguments) {
    hwfast_bitmap* made = nullptr;
    const bool succeeded = ok(kernel(arguments..., &made));
    expect(succeeded == (made != nullptr), "a handle comes with success alone");
    paint<std::uint8_t>(hwfast_bitmap_unpack, made);
    return {made, hwfast_bitmap_free};
  }

  Ink draw_ink() {
    Image image = draw_image(choose_, choose_.one_of({9, 70, 140, 300}), 0);
    const std::uint8_t* pixels = image.first_row();
    if (choose_.rarely()) {
      pixels = nullptr;
      image.height = choose_.one_of({0, 1, -1, INT32_MAX, INT32_MIN});
    }
    std::int32_t level = 0;
    ok(hwfast_otsu_threshold(pixels, image.height, image.width, image.stride, &level));
    note(&level, 1);
    const auto kernel = choose_.one_of({hwfast_bitmap_pack, hwfast_binarize});
    return make(kernel, pixels, image.height, image.width, image.stride);
  }

  // A chain of kernels. After a failure it goes on with NULL, as a careless caller would.
  void image_kernels() {
    Ink ink = draw_ink();
    for (int steps = choose_.between(1, 4); steps > 0; --steps) {
      measure(ink.get());
      ink = transform(ink.get());
    }
  }

  Ink transform(const hwfast_bitmap* ink) {
    const int kind = choose_.between(0, 3);
    if (kind == 0) return make(choose_.one_of({hwfast_thin, hwfast_zhang_suen}), ink);
    if (kind == 1) return make(hwfast_facet_corners, ink, odd_number());
    const int height = choose_.usually_between(1, 9), width = choose_.usually_between(1, 70);
    return make(choose_.one_of({hwfast_erode, hwfast_dilate, hwfast_opening, hwfast_closing}), ink,
                height, width);
  }

  void measure(const hwfast_bitmap* ink) {
    const int connectivity = choose_.rarely() ? 6 : choose_.one_of({8, 4});
    const int metric = choose_.usually_between(0, 2);
    std::int32_t first = 0, second = 0;
    std::int64_t pixels = 0;
    switch (choose_.between(0, 6)) {
      case 0:
        return paint<float>(hwfast_distance_transform, ink, metric);
      case 1:
        return paint<std::int32_t>(hwfast_medial_axis, ink, metric);
      case 2:
        return paint<std::int8_t>(hwfast_connectivity_number, ink, connectivity);
      case 3:
        return components(ink, connectivity);
      case 4:
        return trace(ink);
      case 5:
        paint<std::int32_t>([&](auto... all) { return hwfast_label(all..., &first); }, ink,
                            connectivity);
        break;
      default:
        ok(hwfast_loop_size(ink, &first, &second));
        ok(hwfast_bitmap_count(ink, &pixels));
    }
    note(std::vector<std::int64_t>{first, second, pixels});
  }

  void components(const hwfast_bitmap* ink, int connectivity) {
    hwfast_regions* regions = nullptr;
    ok(hwfast_components(ink, connectivity, &regions));
    const int count = hwfast_regions_count(regions);
    note_boxes(hwfast_regions_boxes(regions), count, ink);
    note(hwfast_regions_areas(regions), count);
    note(hwfast_regions_centroids(regions), 2 * count);
    hwfast_regions_free(regions);
  }

  void trace(const hwfast_bitmap* ink) {
    hwfast_borders* contours = nullptr;
    if (!ok(hwfast_contours(ink, &contours))) return;
    const int count = hwfast_borders_count(contours);
    note(hwfast_borders_starts(contours), 2 * count);
    note(hwfast_borders_is_hole(contours), count);
    note(hwfast_borders_offsets(contours), count + 1);
    note(hwfast_borders_codes(contours), hwfast_borders_offsets(contours)[count]);
    hwfast_borders_free(contours);
  }

  float odd_number() {
    using Limits = std::numeric_limits<float>;
    if (!choose_.rarely()) return choose_.byte() / 255.F;
    return choose_.one_of({-1.F, Limits::max(), Limits::lowest(), Limits::denorm_min(),
                           Limits::infinity(), Limits::quiet_NaN()});
  }

  // Few distinct values, for ties, at any magnitude, and some outliers.
  std::vector<float> table(int rows, int columns) {
    std::minstd_rand random(choose_.byte());
    const int levels = choose_.between(1, 256);
    const int exponent = choose_.byte() < 200 ? 0 : choose_.between(-149, 120);
    const float offset = choose_.one_of({0.F, 0.F, 128.F, -1e6F});
    std::vector<float> numbers(rows * columns);
    for (float& number : numbers) number = std::ldexp(float(random() % levels) - offset, exponent);
    for (int outliers = choose_.between(0, 3); outliers > 0 && !numbers.empty(); --outliers) {
      numbers[random() % numbers.size()] = odd_number();
    }
    return numbers;
  }

  std::vector<std::int64_t> labels(int count) {
    std::vector<std::int64_t> classes(count);
    for (std::int64_t& label : classes) label = choose_.byte() % 3;
    return classes;
  }

  void learning_kernels() {
    const int kind = choose_.between(0, 3), iterations = choose_.between(-1, 12);
    const int count = choose_.between(0, 120), k = choose_.between(0, 70);
    const int columns = choose_.between(0, choose_.one_of({4, 40, 300}));
    const auto samples = table(count, columns);
    auto centres = table(k, columns);
    std::vector<std::int64_t> nearest(count);
    std::vector<double> distances(count);
    if (kind == 0) {
      ok(hwfast_nearest_prototypes(samples.data(), count, centres.data(), k, columns,
                                   nearest.data(), distances.data()));
    } else if (kind == 1) {
      ok(hwfast_kmeans(samples.data(), count, columns, k, choose_.byte(), iterations,
                       centres.data(), nearest.data()));
    } else if (kind == 2) {
      ok(hwfast_kmeans_from(samples.data(), count, columns, k, iterations, centres.data(),
                            nearest.data()));
    } else {
      const float first_rate = odd_number(), last_rate = odd_number();
      const auto sample_labels = labels(count), centre_labels = labels(k);
      ok(hwfast_lvq_epoch(samples.data(), sample_labels.data(), count, centres.data(),
                          centre_labels.data(), k, columns, first_rate, last_rate));
    }
    for (const std::int64_t index : nearest)
      expect(index >= 0 && index < std::max(k, 1), "indices name centres");
    note(centres);
    note(nearest);
    note(distances);
  }

  Ink patches(int width) {
    const int count = choose_.between(0, 80), density = choose_.byte();
    std::minstd_rand random(choose_.byte());
    std::vector<std::uint8_t> pixels(count * width);
    for (std::uint8_t& pixel : pixels) pixel = static_cast<int>(random() % 255) < density;
    return make(hwfast_bitmap_pack, pixels.data(), count, width, width);
  }

  void correlations() {
    const int width = choose_.between(0, choose_.one_of({70, 70, 1100}));
    const Ink a = patches(width), b = patches(choose_.rarely() ? width + 1 : width);
    const std::size_t count = hwfast_bitmap_height(a.get());
    auto all = room<float>(count * hwfast_bitmap_height(b.get())), best = room<float>(count);
    std::vector<std::int64_t> indices(best.size());
    ok(hwfast_binary_correlation(a.get(), b.get(), all.data(), all.size()));
    ok(hwfast_best_correlation(a.get(), b.get(), best.data(), indices.data(), best.size()));
    note(all);
    note(best);
    note(indices);
  }

  Choices choose_;
  std::uint64_t digest_ = 0;
};

}  // namespace

std::uint64_t exercise(std::span<const std::uint8_t> bytes) {
  Exercise run(bytes);
  run.anything();
  return run.digest();
}

std::uint64_t exercise_page(const hwfast_page* page) {
  Exercise run({});
  run.read_page(page);
  return run.digest();
}

}  // namespace fuzz
