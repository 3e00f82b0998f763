// Checks what only C can get wrong: pointers, strides and capacities. The kernels check the rest.
#pragma once

#include <span>
#include <vector>

#include "capi/status.hpp"
#include "kernels/arguments.hpp"
#include "kernels/bitmap.hpp"

struct hwfast_bitmap {
  hwfast::Bitmap bitmap;
};

namespace hwfast::capi {

template <class Value>
Value& pointee(const char* name, Value* pointer) {
  if (pointer == nullptr) throw std::invalid_argument(std::string(name) + " is NULL");
  return *pointer;
}

inline const Bitmap& bitmap_of(const hwfast_bitmap* handle, const char* name = "ink") {
  return pointee(name, handle).bitmap;
}

template <class Element>
std::span<Element> buffer(const char* name, Element* elements, std::size_t size,
                          std::size_t capacity = SIZE_MAX) {
  if (capacity < size) {
    throw Failure(HWFAST_BUFFER_TOO_SMALL, std::string(name) + " has room for " +
                                               std::to_string(capacity) + " elements, but needs " +
                                               std::to_string(size));
  }
  if (size > 0) return {&pointee(name, elements), size};
  // Rows of no pixels still get an address, which memset and its like insist on.
  static Element nothing{};
  return {&nothing, 0};
}

template <class Pixel>
ImageView<Pixel> dense_image(const char* name, Pixel* pixels, int height, int width,
                             std::size_t capacity = SIZE_MAX) {
  const auto size = static_cast<std::size_t>(std::int64_t{height} * width);
  return {buffer(name, pixels, size, capacity).data(), height, width, width};
}

template <class Pixel>
ImageView<Pixel> image_like(const Bitmap& ink, const char* name, Pixel* pixels,
                            std::size_t capacity) {
  return dense_image(name, pixels, ink.height(), ink.width(), capacity);
}

inline GreyView byte_image(const char* name, const std::uint8_t* pixels, int height, int width,
                           std::ptrdiff_t stride) {
  check_image_size(name, height, width);
  GreyView image = dense_image(name, pixels, height, width);
  if (height > 1 && width > 0) {
    if (-width < stride && stride < width)
      throw std::invalid_argument("stride is shorter than a row");
    image.stride = stride;
  }
  return image;
}

// Gives the caller a new handle that holds what `make` returns, or NULL if that throws.
template <class Handle, class Make>
hwfast_status new_handle(Handle** handle, Make make) noexcept {
  return guarded([&] {
    pointee("the place for the new handle", handle) = nullptr;
    *handle = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): guarded does
  });
}

// Points or boxes as one run of numbers.
template <class Shape>
const std::int32_t* coordinates(const std::vector<Shape>& shapes) {
  return reinterpret_cast<const std::int32_t*>(shapes.data());
}

}  // namespace hwfast::capi
