#include "simd/level.hpp"

#include <atomic>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace hwfast::simd {
namespace {

Level level_named(const std::string& name) {
  for (const Level level : {Level::baseline, best_level()}) {
    if (name == name_of(level)) return level;
  }
  throw std::invalid_argument("HWFAST_SIMD: '" + name + "' is not a level that this CPU runs; " +
                              "its best is '" + name_of(best_level()) + "'");
}

std::atomic<Level>& chosen_level() {
  static std::atomic<Level> level = [] {
    const char* forced = std::getenv("HWFAST_SIMD");
    return forced != nullptr && *forced != '\0' ? level_named(forced) : best_level();
  }();
  return level;
}

}  // namespace

Level best_level() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("popcnt")) {
    return Level::avx2;
  }
#endif
  return Level::baseline;
}

Level active_level() { return chosen_level().load(std::memory_order_relaxed); }

void set_level(const char* name) { chosen_level() = level_named(name); }

const char* name_of(Level level) { return level == Level::avx2 ? "avx2" : "baseline"; }

}  // namespace hwfast::simd
