#include "handwriting/clean_strays.hpp"

#include "handwriting/clean_survey.hpp"
#include "kernels/label.hpp"

namespace hwfast::cleaning {

bool erase_strays(Bitmap& ink, const Bitmap& firm, Bitmap& removed) {
  const int pen = measure_pen(ink);
  const LabelledRuns labelled = label_runs(ink);
  std::vector<std::int64_t> areas(labelled.count);
  std::vector<std::uint8_t> is_firm(labelled.count, firm.height() == 0);
  const auto each_run = [&](auto visit) {
    for (int y = 0; y < ink.height(); ++y) {
      for (int i = labelled.runs.row_starts[y]; i < labelled.runs.row_starts[y + 1]; ++i) {
        visit(y, labelled.runs.all[i], labelled.component[i]);
      }
    }
  };
  each_run([&](int y, Run run, int mark) {
    areas[mark] += run.length();
    for (int x = run.begin; x < run.end && !is_firm[mark]; ++x) is_firm[mark] = firm.at(y, x);
  });
  each_run([&](int y, Run run, int mark) {
    if (is_firm[mark] && 4 * areas[mark] > pen * pen) return;
    if (removed.height() == 0) removed = Bitmap(ink.height(), ink.width());
    ink.fill(y, run.begin, run.end, false);
    removed.fill(y, run.begin, run.end);
  });
  return removed.height() > 0;
}

}  // namespace hwfast::cleaning
