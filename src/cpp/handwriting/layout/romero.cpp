#include "handwriting/layout/romero.hpp"

#include "handwriting/traversal.hpp"
#include "kernels/components.hpp"
#include "kernels/loop_size.hpp"
#include "kernels/morphology.hpp"

namespace hwfast {

Words find_words_by_boxes(const Bitmap& ink) {
  const DeskewedInk placed = deskew_ink(ink, 0);
  const std::vector<Component> components = measure_components(label_runs(ink));
  // Whole boxes would join the lines, by their ascenders and descenders.
  Bitmap middles(ink.height(), ink.width());
  for (const Component& component : components) {
    const Box box = component.box;
    if (is_punctuation(box, placed.letter_height)) continue;
    for (int y = box.top + box.height() / 4; y < box.bottom - box.height() / 4; ++y) {
      middles.fill(y, box.left, box.right);
    }
  }
  const LabelledRuns words = label_runs(closing(middles, 1, std::max(1, 2 * loop_size(ink).width)));
  const auto word_of = [&](const PlacedRun& run) {
    const Box box = components[run.component].box;
    if (is_punctuation(box, placed.letter_height)) return -1;
    return component_at(words, {box.top + box.height() / 2, box.left});
  };
  return {gather_words(placed.runs, words.count, word_of), placed.letter_height};
}

}  // namespace hwfast
