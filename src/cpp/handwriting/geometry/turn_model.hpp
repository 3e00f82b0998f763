// A multinomial logistic model of which script a page is in, and which way up.
//
// An upright script scores the sum of its terms. Upside down, the odd cues change sign.
#pragma once

#include "handwriting/geometry/line_shapes.hpp"

namespace hwfast {

// Latin takes in Cyrillic and Greek, and Bangla the other scripts that hang from a headline.
enum class Script : std::uint8_t { latin, arabic, bangla };
constexpr int script_count = 3;

struct Term {
  Script script = Script::latin;
  Cue cue;
  float coefficient = 0;
};

// Printed by `python -m benchmarks.turn fit`, which names the collections that it is fitted on.
inline constexpr auto turn_model = std::to_array<Term>({
    {Script::latin, {Weight::opening, 0, 0, 0, 0}, 0.96F},
    {Script::latin, {Weight::one, 0, 2, -1, 0}, -25.62F},
    {Script::latin, {Weight::one, 0, 2, -1, 1}, -50.50F},
    {Script::latin, {Weight::one, 1, 1, -3, 1}, -14.88F},
    {Script::latin, {Weight::one, 1, 3, 2, 0}, 34.72F},
    {Script::latin, {Weight::one, 2, 1, -2, 1}, 19.06F},
    {Script::latin, {Weight::one, 2, 2, 1, 3}, 28.86F},
    {Script::latin, {Weight::one, 3, 1, -4, 2}, -18.63F},
    {Script::latin, {Weight::one, 3, 2, 2, 3}, -16.97F},
    {Script::latin, {Weight::depth, 0, 0, 3, 0}, -24.14F},
    {Script::latin, {Weight::depth, 0, 1, -2, 0}, 24.81F},
    {Script::latin, {Weight::depth, 3, 0, 1, 2}, 16.13F},
    {Script::latin, {Weight::depth, 3, 0, 3, 2}, -19.54F},
    {Script::latin, {Weight::far_balance, 2, 1, -1, 0}, 5.62F},
    {Script::latin, {Weight::far_balance, 2, 1, 1, 0}, -11.23F},
    {Script::arabic, {Weight::one, 0, 0, 0, 0}, -2.02F},
    {Script::arabic, {Weight::one, 0, 2, -3, 2}, -24.62F},
    {Script::arabic, {Weight::one, 1, 2, -3, 2}, -21.07F},
    {Script::arabic, {Weight::one, 2, 2, 2, 2}, 21.71F},
    {Script::arabic, {Weight::one, 3, 1, -2, 2}, -16.97F},
    {Script::arabic, {Weight::one, 3, 2, -1, 1}, -20.25F},
    {Script::arabic, {Weight::one, 3, 2, -1, 2}, -12.88F},
    {Script::arabic, {Weight::depth, 2, 1, 1, 2}, 16.13F},
    {Script::arabic, {Weight::depth, 3, 0, 1, 0}, -13.38F},
    {Script::arabic, {Weight::depth, 3, 1, 1, 2}, 15.51F},
    {Script::arabic, {Weight::far_balance, 1, 2, 0, 2}, -12.08F},
    {Script::bangla, {Weight::one, 0, 0, 0, 0}, 0.69F},
    {Script::bangla, {Weight::one, 0, 2, -1, 3}, 30.91F},
    {Script::bangla, {Weight::one, 0, 3, 2, 2}, 45.61F},
    {Script::bangla, {Weight::one, 1, 4, -1, 1}, -50.96F},
    {Script::bangla, {Weight::one, 2, 1, -1, 3}, 15.99F},
    {Script::bangla, {Weight::one, 2, 1, 2, 1}, -24.08F},
    {Script::bangla, {Weight::one, 3, 1, 3, 0}, -16.81F},
    {Script::bangla, {Weight::one, 3, 2, -3, 1}, 21.35F},
    {Script::bangla, {Weight::depth, 2, 1, 2, 0}, -21.64F},
    {Script::bangla, {Weight::far_balance, 1, 1, 2, 2}, 25.74F},
});

}  // namespace hwfast
