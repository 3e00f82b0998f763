#include "bindings/images.hpp"

namespace hwfast::bindings {
namespace {

py::array image_in(const char* name, const py::object& image, Dtypes dtypes) {
  py::array array = array_in(name, image, 2, dtypes);
  check_image_size(name, array.shape(0), array.shape(1));
  return array;
}

// Of a byte image whose pixels lie side by side along `axis`.
GreyView view_along(const py::array& bytes, int axis) {
  return {static_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.shape(1 - axis)),
          static_cast<int>(bytes.shape(axis)), bytes.strides(1 - axis)};
}

}  // namespace

const Bitmap& bitmap_in(const py::object& object) {
  // A Bitmap that is a member of another object has a value but no holder.
  auto* const instance = reinterpret_cast<py::detail::instance*>(object.ptr());
  if (!py::isinstance<Bitmap>(object) || instance->get_value_and_holder().value_ptr() == nullptr) {
    throw py::type_error("expected a Bitmap that has been initialised");
  }
  return object.cast<const Bitmap&>();
}

GreyArgument::GreyArgument(const py::object& image)
    : bytes_(image_in("grey", image, {"uint8", "u", 1})) {
  if (bytes_.strides(1) != 1) bytes_ = bytes_.attr("copy")("C");
}

GreyView GreyArgument::view() const { return view_along(bytes_, 1); }

InkArgument::InkArgument(const py::object& image, const char* name) {
  if (!py::isinstance<py::array>(image) && py::isinstance<Bitmap>(image)) {
    packed_ = &bitmap_in(image);
    height_ = packed_->height();
    width_ = packed_->width();
    return;
  }
  py::array array = image_in(name, image, {"bools or integers", "biu"});
  height_ = static_cast<int>(array.shape(0));
  width_ = static_cast<int>(array.shape(1));
  if (array.itemsize() != 1) array = array.attr("astype")("bool");
  if (array.strides(0) != 1 && array.strides(1) != 1) array = array.attr("copy")("C");
  by_columns_ = array.strides(0) == 1 && array.strides(1) != 1;
  view_ = view_along(array, by_columns_ ? 0 : 1);
  bytes_ = std::move(array);
}

Bitmap InkArgument::pack_bytes() const {
  return by_columns_ ? transposed(pack(view_)) : pack(view_);
}

}  // namespace hwfast::bindings
