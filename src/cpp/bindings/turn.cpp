// What benchmarks/turn.py needs to fit a model of the turn, and to judge one.
#include "handwriting/geometry/turn.hpp"

#include <pybind11/stl.h>

#include "bindings/topic.hpp"
#include "handwriting/handwriting.hpp"

namespace hwfast::bindings {
namespace {

using CueNumbers = std::array<int, 5>;

int index_below(int count, int index) {
  if (index < 0 || index >= count) throw py::value_error("no such script, weight or leg");
  return index;
}

Cue cue_of(const CueNumbers& numbers) {
  const auto [weight, leg, in, out, phase] = numbers;
  return {static_cast<Weight>(index_below(weight_count, weight)),
          index_below(leg_lengths.size(), leg), in % 256, out % 256, phase % 8};
}

void define(py::module_& module) {
  module.def("measure_cues", [](const Handwriting& page, const std::vector<CueNumbers>& cues) {
    const LineShapes shapes(page.contours, page.geometry, LineShapes::enough);
    std::vector<float> values(cues.size());
    std::ranges::transform(cues, values.begin(),
                           [&](const CueNumbers& cue) { return shapes.measure(cue_of(cue)); });
    return values;
  });
  module.def("find_turn",
             [](const Handwriting& page) { return find_turn(page.contours, page.geometry); });
  module.def("find_turn", [](const Handwriting& page,
                             const std::vector<std::tuple<int, CueNumbers, float>>& terms) {
    std::vector<Term> model;
    model.reserve(terms.size());
    for (const auto& [script, cue, coefficient] : terms) {
      model.push_back(
          {static_cast<Script>(index_below(script_count, script)), cue_of(cue), coefficient});
    }
    return find_turn(page.contours, page.geometry, model);
  });
}

const Topic topic{"turn", define};

}  // namespace
}  // namespace hwfast::bindings
