"""Charts of evaluations. Needs the extra hwfast[plot]."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwfast.errors import MissingExtraError
from hwfast.evaluation.results import Evaluation
from hwfast.output import whole_file
from hwfast.text import printable

try:
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontProperties, findfont, get_font
    from matplotlib.ticker import MaxNLocator, PercentFormatter
except ImportError:
    raise MissingExtraError("plots need Matplotlib: pip install 'hwfast[plot]'") from None

_MOST_RANKS = 20
_MOST_NAMES = 80
_LONGEST_NAME = 24


def plot_match_curves(evaluations: Sequence[Evaluation]) -> Figure:
    """Draw, for each method, how often the right writer is among the first n."""
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.add_subplot(
        title=f"Cumulative match curve, {evaluations[0].protocol}",
        xlabel="rank",
        ylabel="queries whose writer is found",
    )
    for evaluation in evaluations:
        curve = evaluation.match_curve[:_MOST_RANKS]
        axes.plot(np.arange(len(curve)) + 1, curve, marker=".", label=evaluation.method.name)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylim(min(axes.get_ylim()[0], 0.95), 1.002)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    return figure


def plot_confusions(evaluation: Evaluation) -> Figure:
    """Draw the share of each writer's queries that went to each writer."""
    numbers = {name: i for i, name in enumerate(evaluation.writers[: len(evaluation.similarity)])}
    counts, totals = np.zeros((len(numbers), len(numbers))), np.zeros((len(numbers), 1))
    for query in evaluation.queries:
        if query.page.writer in numbers:
            totals[numbers[query.page.writer]] += 1
            if query.predicted in numbers:
                counts[numbers[query.page.writer], numbers[query.predicted]] += 1
    shares = counts / np.maximum(totals, 1)
    return _writer_map(evaluation, shares, "confusions", "share of queries", "Blues")


def plot_similarity(evaluation: Evaluation) -> Figure:
    """Draw the mean score of each writer's queries for each writer."""
    return _writer_map(evaluation, evaluation.similarity, "similarity", "mean score", "viridis")


def plot_paths(folder: str | Path, methods: Iterable[str]) -> list[Path]:
    kinds = (f"{kind}-{method}" for method in methods for kind in ("confusions", "similarity"))
    return [Path(folder, f"{name}.png") for name in ("match-curve", *kinds)]


def save_plots(evaluations: Sequence[Evaluation], folder: str | Path) -> list[Path]:
    """Write all the charts into a folder, which is made if need be, and return their paths."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = plot_paths(folder, (evaluation.method.name for evaluation in evaluations))
    maps = (plot(one) for one in evaluations for plot in (plot_confusions, plot_similarity))
    for path, figure in zip(paths, (plot_match_curves(evaluations), *maps), strict=True):
        with whole_file(path, picture=True) as file:
            figure.savefig(file, format="png", dpi=130)
    return paths


def _writer_map(
    evaluation: Evaluation, values: NDArray[np.floating], subject: str, unit: str, colours: str
) -> Figure:
    names = evaluation.writers[: len(values)]
    part = f", first {len(names)} writers" if len(names) < len(evaluation.writers) else ""
    side = min(5 + len(names) / 15, 11)
    figure = Figure(figsize=(side + 1, side), layout="constrained")
    axes = figure.add_subplot(
        title=f"{evaluation.method.name}: {subject}, {evaluation.protocol}{part}",
        xlabel="enrolled writer",
        ylabel="writer of the query",
    )
    figure.colorbar(axes.imshow(values, colours, interpolation="nearest"), label=unit, shrink=0.8)
    ticks = range(0, len(names), 1 + len(names) // _MOST_NAMES)
    labels = [_label(names[tick], tick) for tick in ticks]
    axes.set_xticks(ticks, labels, rotation=90, fontsize=7, parse_math=False)
    axes.set_yticks(ticks, labels, fontsize=7, parse_math=False)
    return figure


def _label(name: str, index: int) -> str:
    """Give the name, or the writer's number where the font would draw only boxes."""
    shown = printable(name)[:_LONGEST_NAME]
    font = get_font(findfont(FontProperties()))
    return shown if all(font.get_char_index(ord(c)) for c in shown) else f"no. {index + 1}"
