// The kernels on tables of numbers and stacks of patches.
#include <algorithm>
#include <cmath>
#include <limits>

#include "capi/arguments.hpp"
#include "kernels/correlation.hpp"
#include "kernels/kmeans.hpp"
#include "kernels/lvq.hpp"
#include "kernels/nearest.hpp"

using namespace hwfast;
using namespace hwfast::capi;

namespace {

Table table_of(const char* name, const float* numbers, int rows, int columns, int fewest_rows = 0) {
  if (rows < fewest_rows || rows > 1 << 30 || columns < 1 || columns > 1 << 24) {
    throw std::invalid_argument(std::string(name) + " must have " + std::to_string(fewest_rows) +
                                " to 2**30 rows and 1 to 2**24 columns");
  }
  const Table table = dense_image(name, numbers, rows, columns);
  // With no early exit, the loop is vectorised.
  int faults = 0;
  for (const float number : std::span(table.row(0), table.row(rows))) {
    faults |= std::abs(number) <= std::numeric_limits<float>::max() ? 0 : 1;
  }
  if (faults != 0)
    throw std::invalid_argument(std::string(name) + " must not hold NaN or infinity");
  return table;
}

hwfast_status cluster(const float* samples, int sample_count, int columns, int k,
                      std::optional<uint64_t> seed, int max_iterations, float* centres,
                      int64_t* assignment) {
  return guarded([&] {
    const Table table = table_of("samples", samples, sample_count, columns);
    require(k >= 1 && k <= sample_count, "k must be from 1 to the number of samples");
    require(max_iterations >= 0, "max_iterations must not be negative");
    if (!seed) table_of("centres", centres, k, columns);
    kmeans(table, seed, max_iterations, dense_image("centres", centres, k, columns),
           buffer("assignment", assignment, sample_count));
  });
}

void require_like_patches(const hwfast_bitmap* a, const hwfast_bitmap* b) {
  require(bitmap_of(a, "a").width() == bitmap_of(b, "b").width(),
          "a and b must have patches of the same size");
}

}  // namespace

hwfast_status hwfast_nearest_prototypes(const float* samples, int32_t sample_count,
                                        const float* prototypes, int32_t prototype_count,
                                        int32_t columns, int64_t* indices,
                                        double* squared_distances) {
  return guarded([&] {
    const Table table = table_of("samples", samples, sample_count, columns);
    nearest_prototypes(table, table_of("prototypes", prototypes, prototype_count, columns, 1),
                       buffer("indices", indices, sample_count),
                       buffer("squared_distances", squared_distances, sample_count));
  });
}

hwfast_status hwfast_lvq_epoch(const float* samples, const int64_t* labels, int32_t sample_count,
                               float* prototypes, const int64_t* prototype_labels,
                               int32_t prototype_count, int32_t columns, double learning_rate,
                               double final_rate) {
  return guarded([&] {
    const Table table = table_of("samples", samples, sample_count, columns);
    const Table start = table_of("prototypes", prototypes, prototype_count, columns, 1);
    require(learning_rate >= 0 && learning_rate <= 1, "learning_rate must be from 0 to 1");
    require(final_rate >= 0 && final_rate <= 1, "final_rate must be from 0 to 1");
    // On a copy, so that a failure changes nothing.
    std::vector<float> moved(start.row(0), start.row(prototype_count));
    lvq_epoch(table, buffer("labels", labels, sample_count),
              {moved.data(), prototype_count, columns, columns},
              buffer("prototype_labels", prototype_labels, prototype_count), learning_rate,
              final_rate);
    std::ranges::copy(moved, prototypes);
  });
}

hwfast_status hwfast_kmeans(const float* samples, int32_t sample_count, int32_t columns, int32_t k,
                            uint64_t seed, int32_t max_iterations, float* centres,
                            int64_t* assignment) {
  return cluster(samples, sample_count, columns, k, seed, max_iterations, centres, assignment);
}

hwfast_status hwfast_kmeans_from(const float* samples, int32_t sample_count, int32_t columns,
                                 int32_t k, int32_t max_iterations, float* centres,
                                 int64_t* assignment) {
  return cluster(samples, sample_count, columns, k, std::nullopt, max_iterations, centres,
                 assignment);
}

hwfast_status hwfast_binary_correlation(const hwfast_bitmap* a, const hwfast_bitmap* b,
                                        float* scores, size_t capacity) {
  return guarded([&] {
    require_like_patches(a, b);
    binary_correlation(
        a->bitmap, b->bitmap,
        dense_image("scores", scores, a->bitmap.height(), b->bitmap.height(), capacity));
  });
}

hwfast_status hwfast_best_correlation(const hwfast_bitmap* a, const hwfast_bitmap* b, float* scores,
                                      int64_t* indices, size_t capacity) {
  return guarded([&] {
    require_like_patches(a, b);
    require(b->bitmap.height() > 0, "b has no patches to choose from");
    const int count = a->bitmap.height();
    const auto best_scores = buffer("scores", scores, count, capacity);
    best_correlation(a->bitmap, b->bitmap, best_scores, buffer("indices", indices, count));
  });
}
