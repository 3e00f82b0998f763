// One pass of Kohonen's LVQ1, sample by sample.
//
// The nearest prototype moves by rate * (sample - prototype), in single precision: towards the
// sample if their labels agree, away from it if not. The rate runs evenly from `learning_rate` to
// `final_rate`, which the sample after the last would get.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/image.hpp"

namespace hwfast {

// Returns the moved prototypes, row after row. The tables are as for `nearest_prototypes`, each row
// has a label, and rates lie from 0 to 1; anything else throws std::invalid_argument. A step that
// would take a prototype to infinity throws std::domain_error.
std::vector<float> lvq_epoch(Table samples, std::span<const std::int64_t> labels, Table prototypes,
                             std::span<const std::int64_t> prototype_labels, double learning_rate,
                             double final_rate);

}  // namespace hwfast
