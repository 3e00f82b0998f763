// libFuzzer's way into the C interface. Every instruction set must give the same answers.
#include <cstdio>
#include <cstdlib>

#include "exercise.hpp"
#include "simd/level.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace hwfast::simd;
  set_level(name_of(Level::baseline));
  const std::uint64_t digest = fuzz::exercise({bytes, size});
  set_level(name_of(best_level()));
  if (fuzz::exercise({bytes, size}) != digest) {
    std::fputs("the instruction sets disagree\n", stderr);
    std::abort();
  }
  return 0;
}
