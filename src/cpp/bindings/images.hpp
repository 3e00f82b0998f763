// Takes an image from whatever Python object holds it, and gives results back in kind.
#pragma once

#include "bindings/arguments.hpp"
#include "kernels/bitmap.hpp"

namespace hwfast::bindings {

// Unlike a plain cast, refuses an object that `Bitmap.__new__` has made and nothing has filled.
const Bitmap& bitmap_in(const py::object& object);

// A grey image: uint8, with any strides.
class GreyArgument {
 public:
  explicit GreyArgument(const py::object& image);
  GreyView view() const;

 private:
  py::array bytes_;
};

// Ink: a Bitmap, or a bool or integer image with any strides.
class InkArgument {
 public:
  explicit InkArgument(const py::object& image, const char* name = "ink");

  int height() const { return height_; }
  int width() const { return width_; }
  bool is_packed() const { return packed_ != nullptr; }

  // Calls `work(bitmap)`, and needs no GIL. An array's bitmap may be moved from.
  template <class Work>
  auto visit(Work work) const {
    return is_packed() ? work(*packed_) : work(pack_bytes());
  }

  // The same with the GIL released.
  template <class Work>
  auto run(Work work) const {
    return without_gil([&] { return visit(work); });
  }

 private:
  Bitmap pack_bytes() const;

  const Bitmap* packed_ = nullptr;
  py::object bytes_;
  // Of the transposed image if it is stored by columns.
  GreyView view_{};
  bool by_columns_ = false;
  int height_, width_;
};

template <class Pixel>
struct NewImage {
  NewImage(int height, int width)
      : array({height, width}), view{array.mutable_data(), height, width, width} {}

  Array<Pixel> array;
  ImageView<Pixel> view;
};

// A new bool array, which `fill(view)` fills with 0 and 1.
template <class Fill>
py::object new_mask(int height, int width, Fill fill) {
  NewImage<bool> mask(height, width);
  fill(ImageView<std::uint8_t>{reinterpret_cast<std::uint8_t*>(mask.view.pixels), height, width,
                               width});
  return std::move(mask.array);
}

}  // namespace hwfast::bindings
