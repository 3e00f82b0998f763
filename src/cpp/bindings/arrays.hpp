// Passes pixels and results between NumPy and C++.
#pragma once

#include <pybind11/numpy.h>

#include <memory>
#include <utility>
#include <vector>

#include "bindings/topic.hpp"
#include "kernels/arguments.hpp"

namespace hwfast::bindings {

template <class Element>
using Array = py::array_t<Element, py::array::c_style>;

inline GreyView view_of(const Array<std::uint8_t>& image) {
  if (image.ndim() != 2) throw py::value_error("the image must have two dimensions");
  check_image_size("the image", image.shape(0), image.shape(1));
  return {image.data(), static_cast<int>(image.shape(0)), static_cast<int>(image.shape(1)),
          image.shape(1)};
}

// Hands a vector over to NumPy without a copy. An item may be a struct of several Elements.
template <class Element, class Item>
Array<Element> array_of(std::vector<Item> items, py::array::ShapeContainer shape) {
  using Owned = std::vector<Item>;
  auto owned = std::make_unique<Owned>(std::move(items));
  const py::capsule owner(owned.get(), [](void* vector) { delete static_cast<Owned*>(vector); });
  const auto* data = reinterpret_cast<const Element*>(owned.release()->data());
  return Array<Element>(std::move(shape), data, owner);
}

}  // namespace hwfast::bindings
