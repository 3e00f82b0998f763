// Chooses among the instruction sets that the vector code is compiled for.
//
// Each header in simd/ declares a table of routines with a static member for each level. Its
// source file is compiled once a level, and fills in the member that HWFAST_LEVEL names.
#pragma once

namespace hwfast::simd {

enum class Level { baseline, avx2 };

// The best level that this CPU runs.
Level best_level();

// The level in use: at first the one that HWFAST_SIMD names, or else the best.
// Throws std::invalid_argument if that is no level, or one that this CPU lacks.
Level active_level();
void set_level(const char* name);
const char* name_of(Level level);

template <class Routines>
const Routines& use() {
#ifdef __x86_64__
  if (active_level() == Level::avx2) return Routines::avx2;
#endif
  return Routines::baseline;
}

}  // namespace hwfast::simd
