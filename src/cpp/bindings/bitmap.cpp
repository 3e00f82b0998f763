#include "kernels/bitmap.hpp"

#include <string_view>

#include "bindings/images.hpp"

namespace hwfast::bindings {
namespace {

using namespace py::literals;

py::object to_array(const py::object& self, const py::object& dtype, const py::object& copy) {
  const Bitmap& ink = bitmap_in(self);
  if (!copy.is_none() && !py::bool_(copy)) {
    throw py::value_error("a Bitmap cannot be unpacked without a copy");
  }
  py::object mask = new_mask(ink.height(), ink.width(),
                             [&](auto view) { without_gil([&] { unpack(ink, view); }); });
  return dtype.is_none() ? mask : mask.attr("astype")(dtype, "copy"_a = false);
}

py::tuple shape_of(const py::object& self) {
  const Bitmap& ink = bitmap_in(self);
  return py::make_tuple(ink.height(), ink.width());
}

// A pickle holds the shape and each row's words.
using State = std::tuple<std::int64_t, std::int64_t, py::bytes>;

State to_state(const py::object& self) {
  const Bitmap& ink = bitmap_in(self);
  std::string rows;
  for (int y = 0; y < ink.height(); ++y) {
    rows.append(reinterpret_cast<const char*>(ink.row(y)), ink.words_per_row() * sizeof(Word));
  }
  return {ink.height(), ink.width(), py::bytes(rows)};
}

Bitmap from_state(const State& state) {
  const auto& [height, width, bytes] = state;
  check_image_size("the pickled Bitmap", height, width);
  const std::string_view rows = bytes;
  const std::size_t row_size = (width + word_bits - 1) / word_bits * sizeof(Word);
  if (rows.size() != height * row_size) throw py::value_error("the pickled Bitmap is damaged");
  Bitmap ink(static_cast<int>(height), static_cast<int>(width));
  for (int y = 0; y < height; ++y) {
    std::memcpy(ink.row(y), rows.data() + y * row_size, row_size);
    ink.fill(y, ink.width(), ink.words_per_row() * word_bits, false);
  }
  return ink;
}

void define(py::module_& module) {
  py::class_<Bitmap>(module, "Bitmap", py::is_final(),
                     "A binary image packed at one bit a pixel. It never changes.\n\n"
                     "Every kernel takes one in place of an array, and then returns a Bitmap\n"
                     "where it would return a bool array. `np.asarray` unpacks it.")
      .def(py::init([](const py::object& ink) {
             return InkArgument(ink).run([](Bitmap packed) { return packed; });
           }),
           "ink"_a)
      .def_property_readonly("shape", shape_of)
      .def(
          "count", [](const py::object& self) { return count_ink(bitmap_in(self)); },
          "The number of ink pixels.")
      .def("__array__", to_array, "dtype"_a = py::none(), "copy"_a = py::none())
      .def("__repr__",
           [](const py::object& self) {
             return py::str("<Bitmap of shape {}>").format(shape_of(self));
           })
      .def(py::pickle(&to_state, &from_state))
      // Below protocol 2, pickle would not find its way to the state by itself.
      .def("__reduce__", [](const py::object& self) {
        return py::make_tuple(py::module_::import("copyreg").attr("__newobj__"),
                              py::make_tuple(py::type::of<Bitmap>()), to_state(self));
      });
}

const Topic topic{"bitmap", define};

}  // namespace
}  // namespace hwfast::bindings
