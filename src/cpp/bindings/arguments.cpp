#include "bindings/arguments.hpp"

#include <algorithm>
#include <cmath>

namespace hwfast::bindings {
namespace {

using namespace py::literals;

py::int_ integer_in(const char* name, const py::object& object) {
  PyObject* const integer = PyBool_Check(object.ptr()) ? nullptr : PyNumber_Index(object.ptr());
  if (integer != nullptr) return py::reinterpret_steal<py::int_>(integer);
  PyErr_Clear();
  throw py::type_error("{} must be a whole number, not {!r}"_s.format(name, object));
}

}  // namespace

py::array array_in(const char* name, const py::object& object, int dimensions, Dtypes dtypes) {
  py::array array(object);
  const py::dtype dtype = array.dtype();
  if (dtypes.kinds.find(dtype.kind()) == std::string_view::npos ||
      dtype.itemsize() > dtypes.widest) {
    throw py::type_error("{} must hold {}, not {.__name__} with dtype {}"_s.format(
        name, dtypes.description, py::type::of(object), dtype));
  }
  if (array.ndim() != dimensions) {
    throw py::value_error(
        "{} must be {}-D, not of shape {}"_s.format(name, dimensions, array.attr("shape")));
  }
  return array;
}

int whole_number(const char* name, const py::object& object) {
  // Given no exception to raise, this clips too.
  const py::ssize_t number = PyNumber_AsSsize_t(integer_in(name, object).ptr(), nullptr);
  return static_cast<int>(std::clamp<py::ssize_t>(number, INT32_MIN, INT32_MAX));
}

double real_number(const char* name, const py::object& object) {
  if (!PyFloat_Check(object.ptr()) && !PyLong_Check(object.ptr()) &&
      !py::isinstance(object, py::module_::import("numbers").attr("Real"))) {
    throw py::type_error("{} must be a number, not {!r}"_s.format(name, object));
  }
  const double number = PyFloat_AsDouble(object.ptr());
  if (PyErr_Occurred() == nullptr) return number;
  if (PyErr_ExceptionMatches(PyExc_OverflowError) == 0) throw py::error_already_set();
  PyErr_Clear();
  return object < py::int_(0) ? -HUGE_VAL : HUGE_VAL;
}

std::uint64_t seed_in(const py::object& object) {
  const std::uint64_t seed = PyLong_AsUnsignedLongLong(integer_in("seed", object).ptr());
  if (PyErr_Occurred() == nullptr) return seed;
  PyErr_Clear();
  throw py::value_error("seed must be from 0 to 2**64 - 1, not {}"_s.format(object));
}

}  // namespace hwfast::bindings
