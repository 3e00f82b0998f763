// One pass of Kohonen's LVQ1, sample by sample.
//
// The nearest prototype moves by rate * (sample - prototype), in single precision: towards the
// sample if their labels agree, away from it if not. The rate runs evenly from `first_rate` to
// `last_rate`, which the sample after the last would get.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/coarse.hpp"

namespace hwfast {

// Throws std::domain_error, and stops, if a step would take a prototype to infinity.
void lvq_epoch(Table samples, std::span<const std::int64_t> labels, ImageView<float> prototypes,
               std::span<const std::int64_t> prototype_labels, double first_rate, double last_rate);

}  // namespace hwfast
