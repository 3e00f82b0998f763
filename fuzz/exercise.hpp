#pragma once

#include <cstdint>
#include <span>

#include "hwfast.h"

namespace fuzz {

// Calls the C interface as the bytes direct, and gives a digest of every status and result.
// Aborts where a promise of hwfast.h is broken.
std::uint64_t exercise(std::span<const std::uint8_t> bytes);

// The same for one page, which other threads may be using.
std::uint64_t exercise_page(const hwfast_page* page);

}  // namespace fuzz
