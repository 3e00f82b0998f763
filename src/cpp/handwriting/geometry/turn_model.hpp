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
    {Script::latin, {Weight::one, 0, 2, -3, 2}, -19.07F},
    {Script::latin, {Weight::one, 0, 2, -1, 0}, -42.36F},
    {Script::latin, {Weight::one, 0, 2, -1, 1}, -49.31F},
    {Script::latin, {Weight::one, 0, 3, 0, 3}, 32.04F},
    {Script::latin, {Weight::one, 1, 2, -3, 1}, -20.97F},
    {Script::latin, {Weight::one, 2, 1, -4, 3}, -20.65F},
    {Script::latin, {Weight::one, 2, 1, -2, 1}, 16.14F},
    {Script::latin, {Weight::one, 2, 2, 1, 2}, 31.80F},
    {Script::latin, {Weight::one, 2, 3, -2, 2}, 18.33F},
    {Script::latin, {Weight::one, 3, 1, 4, 2}, -29.31F},
    {Script::latin, {Weight::one, 3, 2, 2, 3}, -13.01F},
    {Script::latin, {Weight::one, 3, 2, 3, 0}, 17.65F},
    {Script::latin, {Weight::depth, 1, 1, -2, 0}, 13.85F},
    {Script::latin, {Weight::depth, 3, 0, 2, 2}, -13.19F},
    {Script::latin, {Weight::near_balance, 3, 2, 0, 2}, 18.36F},
    {Script::latin, {Weight::far_balance, 2, 1, 1, 0}, -8.80F},
    {Script::latin, {Weight::far_balance, 3, 2, 0, 0}, -6.53F},
    {Script::arabic, {Weight::one, 0, 0, 0, 0}, -3.13F},
    {Script::arabic, {Weight::one, 0, 2, -3, 2}, -26.64F},
    {Script::arabic, {Weight::one, 1, 2, -3, 2}, -22.38F},
    {Script::arabic, {Weight::one, 1, 3, -2, 3}, -21.21F},
    {Script::arabic, {Weight::one, 1, 4, 0, 2}, 12.93F},
    {Script::arabic, {Weight::one, 3, 1, -2, 2}, -22.75F},
    {Script::arabic, {Weight::depth, 3, 1, 1, 2}, 20.30F},
    {Script::arabic, {Weight::depth, 3, 2, -1, 2}, -20.04F},
    {Script::arabic, {Weight::near_balance, 1, 1, 1, 2}, -22.31F},
    {Script::bangla, {Weight::one, 0, 0, 0, 0}, -2.87F},
    {Script::bangla, {Weight::one, 0, 2, -1, 3}, 38.37F},
    {Script::bangla, {Weight::one, 0, 3, 2, 3}, 51.56F},
    {Script::bangla, {Weight::one, 0, 4, 0, 3}, -11.10F},
    {Script::bangla, {Weight::one, 1, 4, -1, 0}, -34.90F},
    {Script::bangla, {Weight::one, 3, 0, 1, 2}, -68.26F},
    {Script::bangla, {Weight::one, 3, 1, 2, 0}, -27.10F},
    {Script::bangla, {Weight::one, 3, 2, -1, 0}, -16.24F},
    {Script::bangla, {Weight::depth, 2, 1, 2, 0}, -21.18F},
    {Script::bangla, {Weight::far_balance, 1, 1, 2, 2}, 25.73F},
});

}  // namespace hwfast
