// Turns Python's objects into arrays and numbers. Which values will do is for the kernels to say.
#pragma once

#include <string_view>

#include "bindings/arrays.hpp"

namespace hwfast::bindings {

// The dtypes that an argument may have: NumPy's letters for their kinds, and the most bytes.
struct Dtypes {
  const char* description;
  std::string_view kinds;
  int widest = INT32_MAX;
};

// Whatever NumPy can read, with no copy if it is an array.
py::array array_in(const char* name, const py::object& object, int dimensions, Dtypes dtypes);

// Numbers beyond the C++ type become its greatest or least, which kernels treat as they would
// those.
int whole_number(const char* name, const py::object& object);
double real_number(const char* name, const py::object& object);

std::uint64_t seed_in(const py::object& object);

}  // namespace hwfast::bindings
