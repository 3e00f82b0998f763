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
  Contours contours;
};

namespace {

Connectivity connectivity_of(int neighbours) {
  require(neighbours == 4 || neighbours == 8, "connectivity must be 4 or 8");
  return static_cast<Connectivity>(neighbours);
}

Metric metric_of(int metric) {
  switch (metric) {
    case HWFAST_EUCLIDEAN:
      return Metric::euclidean;
    case HWFAST_CHESSBOARD:
      return Metric::chessboard;
    case HWFAST_CITYBLOCK:
      return Metric::cityblock;
    default:
      throw std::invalid_argument(
          "metric must be HWFAST_EUCLIDEAN, HWFAST_CHESSBOARD or HWFAST_CITYBLOCK");
  }
}

}  // namespace

hwfast_status hwfast_loop_size(const hwfast_bitmap* ink, int32_t* width, int32_t* height) {
  return guarded([&] {
    const LoopSize size = loop_size(bitmap_of(ink));
    pointee("width", width) = size.width;
    pointee("height", height) = size.height;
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

hwfast_status hwfast_contours(const hwfast_bitmap* ink, hwfast_borders** borders) {
  return new_handle(borders, [&] { return trace_contours(bitmap_of(ink)); });
}

int32_t hwfast_borders_count(const hwfast_borders* borders) {
  return borders ? borders->contours.size() : 0;
}

const int32_t* hwfast_borders_starts(const hwfast_borders* borders) {
  return borders ? coordinates(borders->contours.starts) : nullptr;
}

const uint8_t* hwfast_borders_is_hole(const hwfast_borders* borders) {
  return borders ? borders->contours.is_hole.data() : nullptr;
}

const int64_t* hwfast_borders_offsets(const hwfast_borders* borders) {
  return borders ? borders->contours.offsets.data() : nullptr;
}

const uint8_t* hwfast_borders_codes(const hwfast_borders* borders) {
  return borders ? borders->contours.codes.data() : nullptr;
}

void hwfast_borders_free(hwfast_borders* borders) { delete borders; }
