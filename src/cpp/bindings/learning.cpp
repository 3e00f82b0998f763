#include "bindings/images.hpp"
#include "kernels/correlation.hpp"
#include "kernels/kmeans.hpp"
#include "kernels/lvq.hpp"
#include "kernels/nearest.hpp"

namespace hwfast::bindings {
namespace {

using namespace py::literals;
using Indices = Array<std::int64_t>;

// The array itself if C++ can read it as it is, and else a copy.
template <class Element>
Array<Element> dense(const py::array& array) {
  constexpr int aligned = py::detail::npy_api::NPY_ARRAY_ALIGNED_;
  const py::array_t<Element, py::array::c_style | py::array::forcecast | aligned> result(array);
  return py::reinterpret_borrow<Array<Element>>(result);
}

// A table of any real dtype, with any strides.
class TableArgument {
 public:
  TableArgument(const char* name, const py::object& rows) : numbers_(numbers_in(name, rows)) {}

  Table view() const {
    return {numbers_.data(), static_cast<int>(numbers_.shape(0)),
            static_cast<int>(numbers_.shape(1)), numbers_.shape(1)};
  }

 private:
  static Array<float> numbers_in(const char* name, const py::object& rows) {
    const py::array array = array_in(name, rows, 2, {"real numbers", "biuf"});
    check_table_size(name, array.shape(0), array.shape(1));
    if (array.dtype().kind() != 'f' || array.itemsize() <= 4) return dense<float>(array);
    // What overflows becomes infinite, which the kernels refuse; NumPy need not warn of it too.
    const py::object quietly = py::module_::import("numpy").attr("errstate")("over"_a = "ignore");
    return dense<float>(quietly(array.attr("astype"))(py::dtype::of<float>(), "C"));
  }

  Array<float> numbers_;
};

Indices labels_in(const char* name, const py::object& labels) {
  const py::array array(labels);
  // NumPy takes an empty list for floats.
  return dense<std::int64_t>(
      array_in(name, array, 1, {"integers", array.size() > 0 ? "biu" : "biuf"}));
}

template <class Element>
std::span<const Element> span_of(const Array<Element>& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

template <class Element>
std::span<Element> room_in(Array<Element>& values) {
  return {values.mutable_data(), static_cast<std::size_t>(values.size())};
}

py::tuple find_nearest(const py::object& sample_rows, const py::object& prototype_rows) {
  const TableArgument samples("samples", sample_rows), prototypes("prototypes", prototype_rows);
  Indices indices(samples.view().height);
  Array<double> distances(samples.view().height);
  without_gil([&] {
    nearest_prototypes(samples.view(), prototypes.view(), room_in(indices), room_in(distances));
  });
  return py::make_tuple(indices, distances);
}

Array<float> move_prototypes(const py::object& sample_rows, const py::object& labels,
                             const py::object& prototype_rows, const py::object& prototype_labels,
                             const py::object& learning_rate, const py::object& final_rate) {
  const TableArgument samples("samples", sample_rows), prototypes("prototypes", prototype_rows);
  const Indices sample_classes = labels_in("labels", labels);
  const Indices prototype_classes = labels_in("prototype_labels", prototype_labels);
  const double first = real_number("learning_rate", learning_rate);
  const double last = real_number("final_rate", final_rate);
  const Table start = prototypes.view();
  auto moved = without_gil([&] {
    return lvq_epoch(samples.view(), span_of(sample_classes), start, span_of(prototype_classes),
                     first, last);
  });
  return array_of<float>(std::move(moved), {start.height, start.width});
}

py::tuple cluster(const py::object& sample_rows, const py::object& count,
                  const py::object& any_seed, const py::object& start_rows,
                  const py::object& max_iterations) {
  const TableArgument samples("samples", sample_rows);
  const int k = whole_number("k", count),
            iterations = whole_number("max_iterations", max_iterations);
  const std::uint64_t seed = seed_in(any_seed);
  std::optional<TableArgument> given;
  std::optional<Table> start;
  if (!start_rows.is_none()) start = given.emplace("start", start_rows).view();
  const Table table = samples.view();
  Indices assignment(table.height);
  auto centres =
      without_gil([&] { return kmeans(table, k, seed, start, iterations, room_in(assignment)); });
  return py::make_tuple(array_of<float>(std::move(centres), {k, table.width}), assignment);
}

// Calls `kernel(a, b, results...)` with the GIL released.
template <class Kernel, class... Results>
void correlate(Kernel kernel, const InkArgument& a, const InkArgument& b, Results... results) {
  a.run([&](const Bitmap& first) {
    b.visit([&](const Bitmap& second) { kernel(first, second, results...); });
  });
}

void define(py::module_& module) {
  module.def("nearest_prototypes", find_nearest);
  module.def("lvq_epoch", move_prototypes);
  module.def("kmeans", cluster);
  module.def("binary_correlation", [](const py::object& first, const py::object& second) {
    const InkArgument a(first, "a"), b(second, "b");
    const NewImage<float> scores(a.height(), b.height());
    correlate(binary_correlation, a, b, scores.view);
    return scores.array;
  });
  module.def("best_correlation", [](const py::object& first, const py::object& second) {
    const InkArgument a(first, "a"), b(second, "b");
    Array<float> scores(a.height());
    Indices indices(a.height());
    correlate(best_correlation, a, b, room_in(scores), room_in(indices));
    return py::make_tuple(scores, indices);
  });
}

const Topic topic{"learning", define};

}  // namespace
}  // namespace hwfast::bindings
