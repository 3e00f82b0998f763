// The rules on arguments that kernels share. Each throws std::invalid_argument, naming the
// argument.
//
// A kernel checks its arguments before it writes anything, so Python and C refuse the same calls in
// the same words. Only sizes are checked sooner, by whoever makes a view of a caller's memory: no
// view is outside these limits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kernels/image.hpp"

namespace hwfast {

// Says "<name> must <rule>", and then ", not <given>" if there is one.
[[noreturn]] void refuse(std::string_view name, std::string_view rule, std::string_view given = {});

std::string text_of(double number);
std::string shape_text(std::int64_t rows, std::int64_t columns);

// Fewer than 2^31 pixels, and at most 2^24 along a side.
void check_image_size(const char* name, std::int64_t height, std::int64_t width);

// Up to 2^30 rows, of 1 to 2^24 columns.
void check_table_size(const char* name, std::int64_t rows, std::int64_t columns);

void check_finite(const char* name, Table table);

// Both are finite and equally wide, and there is a prototype.
void check_samples_and_prototypes(Table samples, Table prototypes);

}  // namespace hwfast
