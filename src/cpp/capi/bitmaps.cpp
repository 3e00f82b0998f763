// Bitmaps, and the kernels that make one.
#include "capi/arguments.hpp"
#include "kernels/corners.hpp"
#include "kernels/morphology.hpp"
#include "kernels/thinning.hpp"
#include "kernels/threshold.hpp"

using namespace hwfast;
using namespace hwfast::capi;

hwfast_status hwfast_bitmap_pack(const uint8_t* pixels, int32_t height, int32_t width,
                                 ptrdiff_t stride, hwfast_bitmap** ink) {
  return new_handle(ink, [&] { return pack(byte_image("pixels", pixels, height, width, stride)); });
}

hwfast_status hwfast_bitmap_unpack(const hwfast_bitmap* ink, uint8_t* pixels, size_t capacity) {
  return guarded([&] {
    const Bitmap& bitmap = bitmap_of(ink);
    unpack(bitmap, image_like(bitmap, "pixels", pixels, capacity));
  });
}

int32_t hwfast_bitmap_height(const hwfast_bitmap* ink) { return ink ? ink->bitmap.height() : 0; }

int32_t hwfast_bitmap_width(const hwfast_bitmap* ink) { return ink ? ink->bitmap.width() : 0; }

hwfast_status hwfast_bitmap_count(const hwfast_bitmap* ink, int64_t* count) {
  return guarded([&] { pointee("count", count) = count_ink(bitmap_of(ink)); });
}

void hwfast_bitmap_free(hwfast_bitmap* ink) { delete ink; }

hwfast_status hwfast_otsu_threshold(const uint8_t* grey, int32_t height, int32_t width,
                                    ptrdiff_t stride, int32_t* level) {
  return guarded([&] {
    const GreyView image = byte_image("grey", grey, height, width, stride);
    pointee("level", level) = otsu_threshold(histogram(image));
  });
}

hwfast_status hwfast_binarize(const uint8_t* grey, int32_t height, int32_t width, ptrdiff_t stride,
                              hwfast_bitmap** ink) {
  return new_handle(ink, [&] { return binarize(byte_image("grey", grey, height, width, stride)); });
}

hwfast_status hwfast_erode(const hwfast_bitmap* ink, int32_t height, int32_t width,
                           hwfast_bitmap** result) {
  return new_handle(result, [&] { return erode(bitmap_of(ink), height, width); });
}

hwfast_status hwfast_dilate(const hwfast_bitmap* ink, int32_t height, int32_t width,
                            hwfast_bitmap** result) {
  return new_handle(result, [&] { return dilate(bitmap_of(ink), height, width); });
}

hwfast_status hwfast_opening(const hwfast_bitmap* ink, int32_t height, int32_t width,
                             hwfast_bitmap** result) {
  return new_handle(result, [&] { return opening(bitmap_of(ink), height, width); });
}

hwfast_status hwfast_closing(const hwfast_bitmap* ink, int32_t height, int32_t width,
                             hwfast_bitmap** result) {
  return new_handle(result, [&] { return closing(bitmap_of(ink), height, width); });
}

hwfast_status hwfast_zhang_suen(const hwfast_bitmap* ink, hwfast_bitmap** result) {
  return new_handle(result, [&] { return zhang_suen(bitmap_of(ink)); });
}

hwfast_status hwfast_thin(const hwfast_bitmap* ink, hwfast_bitmap** result) {
  return new_handle(result, [&] { return thin(bitmap_of(ink)); });
}

hwfast_status hwfast_facet_corners(const hwfast_bitmap* ink, double threshold,
                                   hwfast_bitmap** result) {
  return new_handle(result, [&] { return facet_corners(bitmap_of(ink), threshold); });
}
