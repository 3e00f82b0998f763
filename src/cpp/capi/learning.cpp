// The kernels on tables of numbers and stacks of patches.
#include <algorithm>

#include "capi/arguments.hpp"
#include "kernels/correlation.hpp"
#include "kernels/kmeans.hpp"
#include "kernels/lvq.hpp"
#include "kernels/nearest.hpp"

using namespace hwfast;
using namespace hwfast::capi;

namespace {

Table table_of(const char* name, const float* numbers, int rows, int columns) {
  check_table_size(name, rows, columns);
  return dense_image(name, numbers, rows, columns);
}

// With no seed, it starts from the centres.
hwfast_status cluster(const float* samples, int sample_count, int columns, int k,
                      std::optional<uint64_t> seed, int max_iterations, float* centres,
                      int64_t* assignment) {
  return guarded([&] {
    const Table table = table_of("samples", samples, sample_count, columns);
    const Table given = dense_image<const float>("centres", centres, k, columns);
    const auto start = seed ? std::nullopt : std::optional(given);
    const auto nearest = buffer("assignment", assignment, sample_count);
    std::ranges::copy(kmeans(table, k, seed.value_or(0), start, max_iterations, nearest), centres);
  });
}

}  // namespace

hwfast_status hwfast_nearest_prototypes(const float* samples, int32_t sample_count,
                                        const float* prototypes, int32_t prototype_count,
                                        int32_t columns, int64_t* indices,
                                        double* squared_distances) {
  return guarded([&] {
    const Table table = table_of("samples", samples, sample_count, columns);
    nearest_prototypes(table, table_of("prototypes", prototypes, prototype_count, columns),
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
    const Table start = table_of("prototypes", prototypes, prototype_count, columns);
    const auto moved = lvq_epoch(table, buffer("labels", labels, sample_count), start,
                                 buffer("prototype_labels", prototype_labels, prototype_count),
                                 learning_rate, final_rate);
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
    const Bitmap &first = bitmap_of(a, "a"), &second = bitmap_of(b, "b");
    check_pairs(first, second);
    binary_correlation(first, second,
                       dense_image("scores", scores, first.height(), second.height(), capacity));
  });
}

hwfast_status hwfast_best_correlation(const hwfast_bitmap* a, const hwfast_bitmap* b, float* scores,
                                      int64_t* indices, size_t capacity) {
  return guarded([&] {
    const Bitmap &first = bitmap_of(a, "a"), &second = bitmap_of(b, "b");
    check_choices(first, second);
    const auto best = buffer("scores", scores, first.height(), capacity);
    best_correlation(first, second, best, buffer("indices", indices, first.height()));
  });
}
