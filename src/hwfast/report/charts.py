"""The geometry of the charts; the templates draw it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwfast.explanation import Measure, Spread

_BINS = 60
_MOST_RANKS = 10


@dataclass(frozen=True)
class Mark:
    """A score, and how many reference scores lie beyond it."""

    label: str
    score: float
    position: float
    different_as_high: int
    same_as_low: int


@dataclass(frozen=True)
class ScoreChart:
    """Positions run from 0 to 100 across; outlines are SVG points in a square of 100, y down."""

    same_outline: str
    different_outline: str
    same_count: int
    different_count: int
    ticks: list[tuple[float, str]]
    marks: list[Mark]


@dataclass(frozen=True)
class MatchCurve:
    """In the same square; `ranks` label it across and `rates` down."""

    line: str
    ranks: list[tuple[float, str]]
    rates: list[tuple[float, str]]


class Distributions:
    """Scores that pages get for their own writer, and for other writers. Either may be empty."""

    def __init__(self, same: NDArray[np.float32], different: NDArray[np.float32]) -> None:
        self._same = np.sort(same)
        self._different = np.sort(different)

    def chart(self, scores: Sequence[tuple[str, float]] = ()) -> ScoreChart:
        """Both distributions, with each labelled score marked on them."""
        ends = [score for _, score in scores]
        for sample in (self._same, self._different):
            ends += [*sample[:1], *sample[-1:]]
        low, high = float(min(ends, default=0)), float(max(ends, default=1))
        margin = (high - low) / 25 or 0.5
        low, high = low - margin, high + margin

        def position(score: float) -> float:
            return round(100 * (score - low) / (high - low), 2)

        marks = [
            Mark(
                label,
                score,
                position(score),
                len(self._different) - int(self._different.searchsorted(score, "left")),
                int(self._same.searchsorted(score, "right")),
            )
            for label, score in scores
        ]
        return ScoreChart(
            _outline(self._same, low, high),
            _outline(self._different, low, high),
            len(self._same),
            len(self._different),
            [(position(tick), f"{tick:g}") for tick in _round_ticks(low, high)],
            marks,
        )


def match_curve(rates: NDArray[np.float64]) -> MatchCurve:
    """The first ranks of a cumulative match curve, on a scale that starts just below it."""
    percents = 100 * rates[:_MOST_RANKS]
    span = next(span for span in (2, 4, 10, 20, 40, 100) if 100 - span <= percents[0])
    xs = np.linspace(0, 100, len(percents)).round(1).tolist()
    return MatchCurve(
        " ".join(f"{x},{100 * (100 - y) / span:.1f}" for x, y in zip(xs, percents, strict=True)),
        [(x, str(rank)) for rank, x in enumerate(xs, 1)],
        [(down, f"{100 - span * down // 100}%") for down in (0, 50, 100)],
    )


def range_chart(measure: Measure) -> list[Spread | None]:
    """Both sides as positions from 0 to 100, on a scale wide enough to keep small gaps small."""
    sides = [measure.questioned, measure.known]
    ends = [end for side in sides if side for end in (side.low, side.high)]
    middle = (min(ends) + max(ends)) / 2
    span = max(
        1.15 * (max(ends) - min(ends)), 40 if measure.unit == "degrees" else abs(middle), 1e-9
    )

    def placed(side: Spread) -> Spread:
        median, low, high = (round(50 + 100 * (value - middle) / span, 1) for value in side[:3])
        return Spread(median, low, high, side.lines)

    return [side and placed(side) for side in sides]


def _round_ticks(low: float, high: float) -> list[float]:
    """Between four and ten round numbers in the range."""
    rough = (high - low) / 10
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _outline(scores: NDArray[np.float32], low: float, high: float) -> str:
    counts, _ = np.histogram(scores, _BINS, (low, high))
    # Rare scores are the ones that cause errors, so no filled bin is too low to see.
    heights = np.where(counts > 0, np.maximum(100 * counts / max(counts.max(), 1), 3), 0)
    xs = np.linspace(0, 100, _BINS + 1).repeat(2)
    ys = 100 - np.concatenate([[0], heights.repeat(2), [0]])
    return " ".join(f"{x:.1f},{y:.0f}" for x, y in zip(xs, ys, strict=True))
