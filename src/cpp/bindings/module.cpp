#include "bindings/topic.hpp"
#include "simd/level.hpp"

PYBIND11_MODULE(_core, core) {
  using namespace hwfast;
  simd::active_level();  // A bad HWFAST_SIMD fails the import, not some later call.
  core.def("simd_level", [] { return simd::name_of(simd::active_level()); });
  core.def("best_simd_level", [] { return simd::name_of(simd::best_level()); });
  core.def("set_simd_level", &simd::set_level, pybind11::arg("name").none(false));
  for (const bindings::Topic* topic : bindings::Topic::all()) {
    auto submodule = core.def_submodule(topic->name);
    topic->define(submodule);
  }
}
