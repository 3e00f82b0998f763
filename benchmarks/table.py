"""Turns one run of the kernel benchmarks into a Markdown table and a chart.

pytest benchmarks/test_images.py benchmarks/test_learning.py --benchmark-json=run.json
python -m benchmarks.table run.json --chart docs/kernels.svg

The exit status is 1 if a target was missed or a rival was faster.
"""

import argparse
import json
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

PAGE, TEN_PAGES = "300 dpi page", "ten pages in one"
OURS, PACKED = "hwfast", "hwfast Bitmap"


@dataclass
class Result:
    """One kernel on one case."""

    seconds: dict[str, float] = field(default_factory=dict)
    target: float = 1
    pixels: int | None = None

    @property
    def rival(self):
        rivals = [name for name in self.seconds if not name.startswith(OURS)]
        return min(rivals, key=self.seconds.get, default=None)

    @property
    def ratio(self):
        return self.seconds[self.rival] / self.seconds[OURS]

    @property
    def missed(self):
        return self.rival is not None and self.ratio < self.target


def read_results(run):
    """{kernel: {case: Result}}, by median time."""
    kernels = defaultdict(lambda: defaultdict(Result))
    for entry in run["benchmarks"]:
        if "contender" not in (info := entry["extra_info"]):
            continue
        result = kernels[info["kernel"]][info["case"]]
        result.seconds[info["contender"]] = entry["stats"]["median"]
        result.target = info["target"] or result.target
        result.pixels = info["pixels"]
    return {
        kernel: {case: result for case, result in cases.items() if OURS in result.seconds}
        for kernel, cases in kernels.items()
    }


def headlines(kernels):
    """(name, its Result, its other cases) for each row: an image kernel has one, on the page."""
    for kernel, cases in kernels.items():
        if PAGE in cases and cases[PAGE].rival:
            yield kernel, cases[PAGE], {case: cases[case] for case in cases if case != PAGE}
        else:
            yield from ((f"{kernel}, {case}", one, {}) for case, one in cases.items() if one.rival)


def rounded(number):
    return f"{number:.0f}" if number >= 9.95 else f"{number:#.2g}"


def ratio_cell(result):
    return f"{rounded(result.ratio)}x" + " (missed)" * result.missed


def other_cell(case, result, page):
    if case != TEN_PAGES:
        return ratio_cell(result) if result.rival else ""
    return rounded(result.seconds[OURS] / result.pixels / (page.seconds[OURS] / page.pixels))


def table(rows):
    cases = list(dict.fromkeys(case for _, _, others in rows for case in others))
    titles = ["Time a pixel at ten times the size" if c == TEN_PAGES else c for c in cases]
    header = ["Kernel", "ms", "On a Bitmap", "Fastest rival", "Its ms", "Ratio", "Target", *titles]
    lines = [header, ["---"] * len(header)]
    for name, result, others in rows:
        ms = {contender: rounded(1e3 * seconds) for contender, seconds in result.seconds.items()}
        cells = [name, ms[OURS], ms.get(PACKED, ""), result.rival, ms[result.rival]]
        cells += [ratio_cell(result), f"{result.target:g}x"]
        cells += [other_cell(c, others[c], result) if c in others else "" for c in cases]
        lines.append(cells)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def draw_chart(rows, path):
    from matplotlib.figure import Figure

    names = [f"{name} ({result.rival})" for name, result, _ in rows]
    ratios = [result.ratio for _, result, _ in rows]
    figure = Figure(figsize=(9, 1 + 0.27 * len(rows)), layout="constrained")
    axes = figure.subplots()
    axes.barh(names, [ratio - 1 for ratio in ratios], left=1, color="#6b9bd1")
    targets = [result.target for _, result, _ in rows]
    axes.scatter(targets, names, marker="|", s=160, color="black", label="target", zorder=2)
    for y, (ratio, target) in enumerate(zip(ratios, targets, strict=True)):
        axes.text(1.05 * max(ratio, target), y, f"{rounded(ratio)}x", va="center")
    axes.set(xscale="log", xlabel="times as fast as the fastest rival, one thread")
    axes.set_xlim(0.9 * min(1, *ratios), 1.6 * max(ratios + targets))
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("runs", nargs="+", type=Path, help="files from --benchmark-json")
    parser.add_argument("--chart", type=Path, help="a picture to write, such as kernels.svg")
    options = parser.parse_args()
    runs = [json.loads(path.read_text()) for path in options.runs]
    kernels = read_results({"benchmarks": [entry for run in runs for entry in run["benchmarks"]]})
    rows = list(headlines(kernels))
    machine = runs[0]["machine_info"]
    print(table(rows))
    print(
        f"\n{machine['cpu'].get('brand_raw', machine['machine'])}, one thread,",
        f"{machine['simd_level']} code, Python {machine['python_version']}; median times.",
    )
    if options.chart:
        draw_chart(rows, options.chart)
    return any(result.missed for cases in kernels.values() for result in cases.values())


if __name__ == "__main__":
    sys.exit(main())
