// Each file in bindings/ defines one Topic, which becomes a submodule of hwfast._core.
#pragma once

#include <pybind11/pybind11.h>

#include <vector>

namespace hwfast::bindings {

namespace py = pybind11;

struct Topic {
  Topic(const char* submodule, void (*definitions)(py::module_&))
      : name(submodule), define(definitions) {
    all().push_back(this);
  }

  static std::vector<const Topic*>& all() {
    static std::vector<const Topic*> topics;
    return topics;
  }

  const char* name;
  void (*define)(py::module_&);
};

// Runs C++ work with the GIL released.
template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release released;
  return work();
}

}  // namespace hwfast::bindings
