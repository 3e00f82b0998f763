// hwfast.kernels.learning checks every argument before it gets here.
#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "kernels/correlation.hpp"
#include "kernels/kmeans.hpp"
#include "kernels/lvq.hpp"
#include "kernels/nearest.hpp"

namespace hwfast::bindings {
namespace {

using Numbers = Array<float>;
using Indices = Array<std::int64_t>;

Table table_of(const Numbers& rows) {
  return {rows.data(), static_cast<int>(rows.shape(0)), static_cast<int>(rows.shape(1)),
          rows.shape(1)};
}

ImageView<float> writable_table_of(Numbers& rows) {
  const Table table = table_of(rows);
  return {rows.mutable_data(), table.height, table.width, table.stride};
}

template <class Element>
std::span<Element> writable_span_of(Array<Element>& values) {
  return {values.mutable_data(), static_cast<std::size_t>(values.size())};
}

std::span<const std::int64_t> labels_of(const Indices& labels) {
  return {labels.data(), static_cast<std::size_t>(labels.size())};
}

void define(py::module_& module) {
  module.def("nearest_prototypes", [](const Numbers& samples, const Numbers& prototypes) {
    Indices indices(samples.shape(0));
    Array<double> distances(samples.shape(0));
    without_gil([&] {
      nearest_prototypes(table_of(samples), table_of(prototypes), writable_span_of(indices),
                         writable_span_of(distances));
    });
    return py::make_tuple(indices, distances);
  });
  module.def("lvq_epoch", [](const Numbers& samples, const Indices& labels, Numbers& prototypes,
                             const Indices& prototype_labels, double first_rate, double last_rate) {
    without_gil([&] {
      lvq_epoch(table_of(samples), labels_of(labels), writable_table_of(prototypes),
                labels_of(prototype_labels), first_rate, last_rate);
    });
  });
  module.def("kmeans", [](const Numbers& samples, std::optional<std::uint64_t> seed,
                          int max_iterations, Numbers& centres) {
    Indices assignment(samples.shape(0));
    without_gil([&] {
      kmeans(table_of(samples), seed, max_iterations, writable_table_of(centres),
             writable_span_of(assignment));
    });
    return assignment;
  });
  module.def("binary_correlation", [](const Bitmap& a, const Bitmap& b) {
    Numbers out({a.height(), b.height()});
    without_gil([&] { binary_correlation(a, b, writable_table_of(out)); });
    return out;
  });
  module.def("best_correlation", [](const Bitmap& a, const Bitmap& b) {
    Numbers scores(a.height());
    Indices indices(a.height());
    without_gil(
        [&] { best_correlation(a, b, writable_span_of(scores), writable_span_of(indices)); });
    return py::make_tuple(scores, indices);
  });
}

const Topic topic{"learning", define};

}  // namespace
}  // namespace hwfast::bindings
