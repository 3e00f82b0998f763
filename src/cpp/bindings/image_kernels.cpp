#include "bindings/images.hpp"
#include "kernels/components.hpp"
#include "kernels/connectivity.hpp"
#include "kernels/contours.hpp"
#include "kernels/corners.hpp"
#include "kernels/distance.hpp"
#include "kernels/loop_size.hpp"
#include "kernels/morphology.hpp"
#include "kernels/thinning.hpp"
#include "kernels/threshold.hpp"

namespace hwfast::bindings {
namespace {

// For these two, as for an Enum, whatever is no choice is a wrong value, be it of any type.
Connectivity connectivity_in(const py::object& neighbours) {
  try {
    return connectivity_of(whole_number("connectivity", neighbours));
  } catch (const py::type_error& error) {
    throw py::value_error(error.what());
  }
}

Metric metric_in(const py::object& name) {
  return metric_of(std::string(py::isinstance<py::str>(name) ? py::str(name) : py::repr(name)));
}

// Runs a kernel from ink to ink. A Bitmap gives a Bitmap, and anything else a bool array.
template <auto kernel, class... Options>
py::object ink_to_ink(const py::object& image, Options... options) {
  const InkArgument ink(image);
  const auto work = [&]<class Ink>(Ink&& packed) {
    return kernel(std::forward<Ink>(packed), options...);
  };
  if (ink.is_packed()) return py::cast(ink.run(work));
  return new_mask(ink.height(), ink.width(), [&](auto mask) {
    ink.run([&]<class Ink>(Ink&& packed) { unpack(work(std::forward<Ink>(packed)), mask); });
  });
}

template <auto kernel>
py::object morphology(const py::object& image, const py::int_& height, const py::int_& width) {
  return ink_to_ink<kernel>(image, whole_number("size", height), whole_number("size", width));
}

// Runs `kernel(bitmap, out)` on a new image of numbers.
template <class Pixel, class Kernel>
Array<Pixel> ink_to_numbers(const py::object& image, Kernel kernel) {
  const InkArgument ink(image);
  NewImage<Pixel> out(ink.height(), ink.width());
  ink.run([&](const Bitmap& packed) { kernel(packed, out.view); });
  return std::move(out.array);
}

py::object binarize_image(const py::object& image, bool packed) {
  const GreyArgument grey(image);
  const GreyView view = grey.view();
  if (packed) return py::cast(without_gil([&] { return binarize(view); }));
  return new_mask(view.height, view.width,
                  [&](auto mask) { without_gil([&] { binarize(view, mask); }); });
}

py::tuple label_image(const py::object& image, const py::object& neighbours) {
  const Connectivity connectivity = connectivity_in(neighbours);
  int count = 0;
  auto labels = ink_to_numbers<std::int32_t>(image, [&](const Bitmap& ink, auto out) {
    const LabelledRuns labelled = label_runs(ink, connectivity);
    paint_labels(labelled, out);
    count = labelled.count;
  });
  return py::make_tuple(std::move(labels), count);
}

py::tuple find_components(const py::object& image, const py::object& neighbours) {
  const Connectivity connectivity = connectivity_in(neighbours);
  const auto found = InkArgument(image).run(
      [&](const Bitmap& ink) { return measure_components(label_runs(ink, connectivity)); });
  const py::ssize_t count = std::ssize(found);
  Array<std::int32_t> boxes({count, py::ssize_t{4}});
  Array<std::int64_t> areas(count);
  Array<double> centroids({count, py::ssize_t{2}});
  auto* box = reinterpret_cast<Box*>(boxes.mutable_data());
  std::int64_t* area = areas.mutable_data();
  double* centre = centroids.mutable_data();
  for (const Component& component : found) {
    *box++ = component.box;
    *area++ = component.area;
    *centre++ = component.centre_row();
    *centre++ = component.centre_column();
  }
  return py::make_tuple(std::move(boxes), std::move(areas), std::move(centroids));
}

py::tuple find_contours(const py::object& image) {
  Contours found = InkArgument(image).run(trace_contours);
  const py::ssize_t count = found.size(), steps = std::ssize(found.codes);
  return py::make_tuple(array_of<std::int32_t>(std::move(found.starts), {count, py::ssize_t{2}}),
                        array_of<bool>(std::move(found.is_hole), {count}),
                        array_of<std::int64_t>(std::move(found.offsets), {count + 1}),
                        array_of<std::uint8_t>(std::move(found.codes), {steps}));
}

void define(py::module_& module) {
  module.def("otsu_threshold", [](const py::object& image) {
    const GreyArgument grey(image);
    return without_gil([view = grey.view()] { return otsu_threshold(histogram(view)); });
  });
  module.def("binarize", binarize_image);
  module.def("label", label_image);
  module.def("components", find_components);
  module.def("contours", find_contours);
  module.def("erode", morphology<erode>);
  module.def("dilate", morphology<dilate>);
  module.def("opening", morphology<opening>);
  module.def("closing", morphology<closing>);
  module.def("zhang_suen", ink_to_ink<zhang_suen>);
  module.def("thin", ink_to_ink<thin>);
  module.def("facet_corners", [](const py::object& image, const py::object& threshold) {
    return ink_to_ink<facet_corners>(image, real_number("threshold", threshold));
  });
  module.def("loop_size", [](const py::object& image) {
    const LoopSize size = InkArgument(image).run(loop_size);
    return py::make_tuple(size.width, size.height);
  });
  module.def("distance_transform", [](const py::object& image, const py::object& name) {
    const Metric metric = metric_in(name);
    return ink_to_numbers<float>(
        image, [&](const Bitmap& ink, auto out) { distance_transform(ink, metric, out); });
  });
  module.def("medial_axis", [](const py::object& image, const py::object& name) {
    const Metric metric = metric_in(name);
    return ink_to_numbers<std::int32_t>(
        image, [&](const Bitmap& ink, auto out) { medial_axis(ink, metric, out); });
  });
  module.def("connectivity_number", [](const py::object& image, const py::object& neighbours) {
    const Connectivity connectivity = connectivity_in(neighbours);
    return ink_to_numbers<std::int8_t>(
        image, [&](const Bitmap& ink, auto out) { connectivity_number(ink, connectivity, out); });
  });
}

const Topic topic{"image_kernels", define};

}  // namespace
}  // namespace hwfast::bindings
