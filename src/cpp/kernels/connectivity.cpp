#include "kernels/connectivity.hpp"

#include "simd/connectivity.hpp"
#include "simd/level.hpp"

namespace hwfast {

void connectivity_number(const Bitmap& ink, Connectivity connectivity, ImageView<std::int8_t> out) {
  simd::use<simd::Yokoi>().numbers(ink.view(), connectivity == Connectivity::eight, out);
}

std::array<Bitmap, 6> connectivity_masks(const Bitmap& ink, Connectivity connectivity) {
  std::array<Bitmap, 6> masks;
  std::array<Word*, 6> words;
  for (std::size_t i = 0; i < masks.size(); ++i) {
    masks[i] = Bitmap(ink.height(), ink.width());
    words[i] = masks[i].row(0);
  }
  simd::use<simd::Yokoi>().masks(ink.view(), connectivity == Connectivity::eight, words.data());
  return masks;
}

}  // namespace hwfast
