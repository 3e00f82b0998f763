#include "kernels/runs.hpp"

#include "simd/level.hpp"

namespace hwfast {

Runs find_runs(const Bitmap& ink) {
  const auto& routines = simd::use<simd::RunFinder>();
  const std::int64_t count = routines.count(ink.view());
  Runs runs{std::vector<Run>(count + simd::RunFinder::spare_edges / 2),
            std::vector<std::int32_t>(ink.height() + 1)};
  routines.find(ink.view(), reinterpret_cast<std::int32_t*>(runs.all.data()),
                runs.row_starts.data());
  runs.all.resize(count);
  return runs;
}

}  // namespace hwfast
