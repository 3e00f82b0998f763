#include "handwriting/pose.hpp"

namespace hwfast {

Pose measure_pose(const Contours& borders) { return {0, 1, borders.codes.size() / 250.F}; }

Bitmap standardise(const Bitmap& ink, const Pose&) { return ink; }

}  // namespace hwfast
