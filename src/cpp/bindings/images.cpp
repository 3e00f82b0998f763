#include "bindings/images.hpp"

namespace hwfast::bindings {
namespace {

// `suits(dtype)` says whether the dtype is one of those `wanted`.
template <class Suits>
py::array checked_image(const py::object& image, const char* name, const char* wanted,
                        Suits suits) {
  py::array array(image);
  const auto text = [](const py::handle& value) { return py::str(value).cast<std::string>(); };
  if (!suits(array.dtype())) {
    throw py::type_error(std::string(name) + " must be an image of " + wanted + ", not " +
                         text(py::type::of(image).attr("__name__")) + " with dtype " +
                         text(array.dtype()));
  }
  if (array.ndim() != 2) {
    throw py::value_error(std::string(name) + " must be a 2-D image, not one of shape " +
                          text(array.attr("shape")));
  }
  check_image_size(array.shape(0), array.shape(1));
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
    : bytes_(checked_image(image, "grey", "uint8", [](const py::dtype& dtype) {
        return dtype.kind() == 'u' && dtype.itemsize() == 1;
      })) {
  if (bytes_.strides(1) != 1) bytes_ = bytes_.attr("copy")("C");
}

GreyView GreyArgument::view() const { return view_along(bytes_, 1); }

InkArgument::InkArgument(const py::object& image) {
  if (!py::isinstance<py::array>(image) && py::isinstance<Bitmap>(image)) {
    packed_ = &bitmap_in(image);
    height_ = packed_->height();
    width_ = packed_->width();
    return;
  }
  py::array array = checked_image(image, "ink", "bools or integers", [](const py::dtype& dtype) {
    return dtype.kind() == 'b' || dtype.kind() == 'i' || dtype.kind() == 'u';
  });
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
