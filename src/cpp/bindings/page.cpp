#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "handwriting/geometry/deskew.hpp"
#include "handwriting/handwriting.hpp"

namespace hwfast::bindings {
namespace {

ScanView scan_of(const Array<std::uint8_t>& grey,
                 const std::optional<Array<std::uint8_t>>& chroma) {
  ScanView scan{view_of(grey)};
  if (!chroma) return scan;
  const int height = (scan.grey.height + 1) / 2, width = (scan.grey.width + 1) / 2;
  if (chroma->ndim() != 3 || chroma->shape(0) != 2 || chroma->shape(1) != height ||
      chroma->shape(2) != width) {
    throw py::value_error("chroma must be two planes of half the image's size");
  }
  scan.blue = {chroma->data(), height, width, width};
  scan.red = {chroma->data() + chroma->size() / 2, height, width, width};
  return scan;
}

using Polygons = std::optional<std::vector<Array<double>>>;

std::optional<Regions> regions_of(const Polygons& polygons) {
  if (!polygons) return {};
  Regions regions;
  for (const Array<double>& corners : *polygons) {
    const auto* first = reinterpret_cast<const Vertex*>(corners.data());
    regions.emplace_back(first, first + corners.size() / 2);
  }
  return regions;
}

void define_placement(py::module_& module) {
  py::class_<Placement>(module, "Placement")
      .def(py::init([](const Homography& to_scan, int height, int width, int turn) {
        check_image_size("the scan", height, width);
        return Placement{to_scan, height, width, turn};
      }))
      .def_readonly("to_scan", &Placement::to_scan)
      .def_readonly("turn", &Placement::turn)
      .def_property_readonly(
          "scan_shape",
          [](const Placement& at) { return std::pair(at.scan_height, at.scan_width); })
      .def("boxes_in_scan",
           [](const Placement& at, const Array<std::int32_t>& boxes) {
             const auto* first = reinterpret_cast<const Box*>(boxes.data());
             const py::ssize_t count = boxes.size() / 4, sides = 4;
             return array_of<std::int32_t>(at.in_scan({first, first + count}), {count, sides});
           })
      .def(
          "in_scan", [](const Placement& at, const Bitmap& ink) { return at.in_scan(ink); },
          py::call_guard<py::gil_scoped_release>())
      .def(
          "on_sheet",
          [](const Placement& at, const Bitmap& mask, const Bitmap& like) {
            return at.on_sheet(mask, like.height(), like.width());
          },
          py::call_guard<py::gil_scoped_release>());
}

void define(py::module_& module) {
  module.def("clean", [](const Array<std::uint8_t>& grey) {
    return without_gil([view = view_of(grey)] { return clean({view}).ink; });
  });
  module.def("find_handwriting", [](const Array<std::uint8_t>& grey,
                                    const std::optional<Array<std::uint8_t>>& chroma, bool otsu,
                                    const Polygons& lines) {
    const std::optional<Regions> regions = regions_of(lines);
    return without_gil([otsu, &regions, scan = scan_of(grey, chroma)] {
      std::optional<Bitmap> thresholded;
      Handwriting page = find_handwriting(scan, otsu ? &thresholded.emplace() : nullptr, regions);
      return std::pair(std::move(page), std::move(thresholded));
    });
  });
  define_placement(module);
  py::class_<Handwriting>(module, "Handwriting")
      .def_static(
          "from_ink",
          [](const Bitmap& ink, const Bitmap& removed, const std::optional<Placement>& placement,
             const Polygons& lines) {
            if (removed.height() > 0 &&
                (removed.height() != ink.height() || removed.width() != ink.width())) {
              throw py::value_error("what was removed must have the ink's size, or be empty");
            }
            Handwriting page = without_gil([&] { return Handwriting({ink, removed}); });
            page.placement = placement.value_or(page.placement);
            if (const auto regions = regions_of(lines))
              page.regions = page.placement.on_sheet(*regions);
            return page;
          },
          py::arg("ink"), py::arg("removed"), py::arg("placement") = py::none(),
          py::arg("lines") = py::none())
      .def_property_readonly("placement", [](const Handwriting& page) { return page.placement; })
      .def_property_readonly("left_out",
                             [](const Handwriting& page) {
                               std::vector<std::tuple<const char*, int, int, int, int>> all;
                               all.reserve(page.left_out.size());
                               for (const auto& [box, reason] : page.left_out) {
                                 all.emplace_back(reason_names[static_cast<int>(reason)], box.top,
                                                  box.left, box.bottom, box.right);
                               }
                               return all;
                             })
      // Copies, since the kernels take only Bitmaps that own their bits.
      .def_property_readonly("ink", [](const Handwriting& page) { return page.ink; })
      .def_property_readonly("removed", [](const Handwriting& page) { return page.removed; })
      .def("uncleaned",
           [](const Handwriting& page, const std::optional<Bitmap>& otsu) {
             Bitmap all = otsu.value_or(page.ink);
             if (!otsu && page.removed.height() > 0) all |= page.removed;
             if (page.regions) all &= mask_of(*page.regions, all.height(), all.width());
             return all;
           })
      .def_property_readonly("has_ink",
                             [](const Handwriting& page) { return page.contours.size() > 0; })
      .def_property_readonly("is_blank", &Handwriting::is_blank)
      .def_property_readonly("skew", [](const Handwriting& page) { return page.geometry.skew; })
      .def_property_readonly("scale", [](const Handwriting& page) { return page.geometry.scale; })
      .def_property_readonly("letters",
                             [](const Handwriting& page) { return page.geometry.letters; })
      .def("standard_ink", [](const Handwriting& page) {
        return without_gil([&] { return deskew_and_rescale(page.contours, page.geometry); });
      });
}

const Topic topic{"page", define};

}  // namespace
}  // namespace hwfast::bindings
