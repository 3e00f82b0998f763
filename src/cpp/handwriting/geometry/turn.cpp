#include "handwriting/geometry/turn.hpp"

namespace hwfast {

int find_turn(const Bitmap& /*ink*/, const Contours& /*contours*/,
              const SkewAndScale& /*geometry*/) {
  return 0;
}

}  // namespace hwfast
