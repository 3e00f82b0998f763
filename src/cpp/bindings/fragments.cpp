#include "handwriting/features/fragments.hpp"

#include <cstring>

#include "bindings/arrays.hpp"

namespace hwfast::bindings {
namespace {

void check_size(int size) {
  if (size < 1 || size > largest_window) throw py::value_error("no window has that size");
}

// As numpy.packbits gives them, with the bit order "little".
Array<std::uint8_t> bytes_of(const Bitmap& windows) {
  const int bytes = (windows.width() + 7) / 8;
  Array<std::uint8_t> packed({windows.height(), bytes});
  for (int i = 0; i < windows.height(); ++i) {
    std::memcpy(packed.mutable_data(i), windows.row(i), bytes);
  }
  return packed;
}

void define(py::module_& module) {
  module.attr("LARGEST_WINDOW") = largest_window;
  module.def("cut_windows", [](const Bitmap& ink, int size) {
    check_size(size);
    return bytes_of(without_gil([&] { return cut_windows(ink, size); }));
  });
  module.def("count_patterns", [](const Bitmap& windows, int size) {
    check_size(size);
    if (windows.width() != size * size) throw py::value_error("the windows have another size");
    const PatternCounts counts = without_gil([&] { return count_patterns(windows, size); });
    return Array<std::int32_t>({counts.size(), counts[0].size()}, counts[0].data());
  });
}

const Topic topic{"fragments", define};

}  // namespace
}  // namespace hwfast::bindings
