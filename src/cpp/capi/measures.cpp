// The kernels that turn ink into numbers.
#include "capi/arguments.hpp"
#include "kernels/components.hpp"
#include "kernels/connectivity.hpp"
#include "kernels/contours.hpp"
#include "kernels/distance.hpp"
#include "kernels/loop_size.hpp"

using namespace hwfast;
using namespace hwfast::capi;

struct hwfast_regions {
  std::vector<Box> boxes;
  std::vector<int64_t> areas;
  std::vector<double> centroids;
};

struct hwfast_borders {
  Contours found;
};

static_assert(Metric{HWFAST_EUCLIDEAN} == Metric::euclidean &&
              Metric{HWFAST_CHESSBOARD} == Metric::chessboard &&
              Metric{HWFAST_CITYBLOCK} == Metric::cityblock);

hwfast_status hwfast_loop_size(const hwfast_bitmap* ink, int32_t* width, int32_t* height) {
  return guarded([&] {
    const LoopSize size = loop_size(bitmap_of(ink));
    int32_t &across = pointee("width", width), &down = pointee("height", height);
    across = size.width;
    down = size.height;
  });
}

hwfast_status hwfast_distance_transform(const hwfast_bitmap* ink, int metric, float* distances,
                                        size_t capacity) {
  return guarded([&] {
    const Bitmap& bitmap = bitmap_of(ink);
    const auto image = image_like(bitmap, "distances", distances, capacity);
    distance_transform(bitmap, metric_of(metric), image);
  });
}

hwfast_status hwfast_medial_axis(const hwfast_bitmap* ink, int metric, int32_t* distances,
                                 size_t capacity) {
  return guarded([&] {
    const Bitmap& bitmap = bitmap_of(ink);
    const auto image = image_like(bitmap, "distances", distances, capacity);
    medial_axis(bitmap, metric_of(metric), image);
  });
}

hwfast_status hwfast_connectivity_number(const hwfast_bitmap* ink, int connectivity,
                                         int8_t* numbers, size_t capacity) {
  return guarded([&] {
    const Bitmap& bitmap = bitmap_of(ink);
    const auto image = image_like(bitmap, "numbers", numbers, capacity);
    connectivity_number(bitmap, connectivity_of(connectivity), image);
  });
}

hwfast_status hwfast_label(const hwfast_bitmap* ink, int connectivity, int32_t* labels,
                           size_t capacity, int32_t* count) {
  return guarded([&] {
    const Bitmap& bitmap = bitmap_of(ink);
    const auto image = image_like(bitmap, "labels", labels, capacity);
    const LabelledRuns labelled = label_runs(bitmap, connectivity_of(connectivity));
    pointee("count", count) = labelled.count;
    paint_labels(labelled, image);
  });
}

hwfast_status hwfast_components(const hwfast_bitmap* ink, int connectivity,
                                hwfast_regions** regions) {
  return new_handle(regions, [&] {
    const LabelledRuns labelled = label_runs(bitmap_of(ink), connectivity_of(connectivity));
    hwfast_regions found;
    for (const Component& component : measure_components(labelled)) {
      found.boxes.push_back(component.box);
      found.areas.push_back(component.area);
      found.centroids.push_back(component.centre_row());
      found.centroids.push_back(component.centre_column());
    }
    return found;
  });
}

int32_t hwfast_regions_count(const hwfast_regions* regions) {
  return regions ? std::ssize(regions->boxes) : 0;
}

const int32_t* hwfast_regions_boxes(const hwfast_regions* regions) {
  return regions ? coordinates(regions->boxes) : nullptr;
}

const int64_t* hwfast_regions_areas(const hwfast_regions* regions) {
  return regions ? regions->areas.data() : nullptr;
}

const double* hwfast_regions_centroids(const hwfast_regions* regions) {
  return regions ? regions->centroids.data() : nullptr;
}

void hwfast_regions_free(hwfast_regions* regions) { delete regions; }

hwfast_status hwfast_contours(const hwfast_bitmap* ink, hwfast_borders** contours) {
  return new_handle(contours, [&] { return trace_contours(bitmap_of(ink)); });
}

int32_t hwfast_borders_count(const hwfast_borders* contours) {
  return contours ? contours->found.size() : 0;
}

const int32_t* hwfast_borders_starts(const hwfast_borders* contours) {
  return contours ? coordinates(contours->found.starts) : nullptr;
}

const uint8_t* hwfast_borders_is_hole(const hwfast_borders* contours) {
  return contours ? contours->found.is_hole.data() : nullptr;
}

const int64_t* hwfast_borders_offsets(const hwfast_borders* contours) {
  return contours ? contours->found.offsets.data() : nullptr;
}

const uint8_t* hwfast_borders_codes(const hwfast_borders* contours) {
  return contours ? contours->found.codes.data() : nullptr;
}

void hwfast_borders_free(hwfast_borders* contours) { delete contours; }
