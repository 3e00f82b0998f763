"""What examiners measure: slant, size, spacing and proportions. No score is computed from these.

Each is taken line by line, so that even one page shows how its writer varies. The body of the
writing is the band in which a row crosses at least half as many strokes as the busiest row does.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwfast._core.allograph import Outline
from hwfast._core.bitmap import Bitmap
from hwfast._core.page import Handwriting
from hwfast.explanation.samples import Sample
from hwfast.matching.embeddings import at_intervals

_MOST_LINES, _MOST_WORDS = 10, 12  # of a page, and of a line
# A writer's own line falls outside the range of n others 2 times in n + 1.
_FEWEST_FOR_A_RANGE, _FEWEST_TO_JUDGE = 3, 5
_MOST_PITCH = 1.6  # of the page's lower quartile
_BELIEVABLE_BODY = 0.8, 8  # mm
_LENGTH, _RATIO = "pixels", "bodies"
_UNITS = {
    "slant": "degrees",
    "body height": _LENGTH,
    "pen width": _LENGTH,
    "full height": _RATIO,
    "stroke spacing": _RATIO,
    "word spacing": _RATIO,
    "line spacing": _RATIO,
}
_BODY = list(_UNITS).index("body height")


class Spread(NamedTuple):
    """A measure's median over some lines of writing, and the range of their middle 80%."""

    median: float
    low: float
    high: float
    lines: int

    @property
    def has_range(self) -> bool:
        return self.lines >= _FEWEST_FOR_A_RANGE


@dataclass(frozen=True)
class Measure:
    """Either side is None if it has too little writing for this measure, or no scan."""

    name: str
    unit: str
    """One of degrees, bodies (multiples of the body height), mm and pixels."""
    questioned: Spread | None
    known: Spread | None

    @property
    def is_within(self) -> bool | None:
        """Whether the page's median is in the known range; None if that cannot be told."""
        own, known = self.questioned, self.known
        if own is None or known is None or known.lines < _FEWEST_TO_JUDGE:
            return None
        return None if self.unit == _LENGTH else known.low <= own.median <= known.high


class Lines(NamedTuple):
    """A page's measures."""

    values: NDArray[np.float64]
    """(line, measure), with lengths in the scan's pixels, and NaN for what a line lacks."""
    pixel: float | None
    """In mm, if the scan states a resolution that gives its writing a believable size."""


def compare_measures(questioned: Sequence[Lines], known: Sequence[Lines]) -> tuple[Measure, ...]:
    in_mm = all(page.pixel for page in [*questioned, *known])

    def spread(pages: Sequence[Lines], column: int, is_in_mm: bool) -> Spread | None:
        each = [page.values[:, column] * ((is_in_mm and page.pixel) or 1) for page in pages]
        values = np.concatenate([[], *each])
        if not len(values := values[np.isfinite(values)]):
            return None
        # By Weibull's rule, so that a few lines do not give a range that is too narrow.
        median, low, high = np.percentile(values, (50, 10, 90), method="weibull").tolist()
        return Spread(median, low, high, len(values))

    measures = []
    for column, (name, unit) in enumerate(_UNITS.items()):
        is_in_mm = in_mm and unit == _LENGTH
        sides = [spread(side, column, is_in_mm) for side in (questioned, known)]
        if any(sides):
            measures.append(Measure(name, "mm" if is_in_mm else unit, *sides))
    return tuple(measures)


def measure_lines(sample: Sample) -> Lines:
    lines = sample.text_lines
    pitches = _pitches(lines, sample.page.handwriting.skew)
    rows = [
        _measure_line(sample, lines[line][:_MOST_WORDS], pitches[line])
        for line in at_intervals(len(lines), _MOST_LINES)
    ]
    values = np.reshape([row for row in rows if row], (-1, len(_UNITS)))
    pixel = 25.4 / sample.dpi if sample.dpi and len(values) else None
    least, most = _BELIEVABLE_BODY
    return Lines(
        values, pixel if pixel and least < pixel * np.median(values[:, _BODY]) < most else None
    )


def _pitches(lines: Sequence[NDArray[np.int32]], skew: float) -> list[float]:
    """How far each line lies above the next, if that is in the same column."""
    middles = [np.median(words[:, ::2].mean(1) - skew * words[:, 1::2].mean(1)) for words in lines]
    spans = [(words[:, 1].min(), words[:, 3].max()) for words in lines]
    pitches = [math.nan] * len(lines)
    for line, (own, following) in enumerate(pairwise(spans)):
        if own[0] < following[1] and following[0] < own[1] and middles[line + 1] > middles[line]:
            pitches[line] = float(middles[line + 1] - middles[line]) / math.hypot(1, skew)
    # A far greater step has passed over a short line or a paragraph's gap.
    usual = np.percentile([one for one in pitches if one > 0] or [0], 25)
    return [one if one < _MOST_PITCH * usual else math.nan for one in pitches]


def _measure_line(sample: Sample, boxes: NDArray[np.int32], pitch: float) -> list[float]:
    skew = sample.page.handwriting.skew
    corner = boxes[:, :2].min(axis=0)
    ink = np.zeros(boxes[:, 2:].max(axis=0) - corner, np.bool_)
    words = []
    for (top, left, bottom, right), (row, column) in zip(boxes, boxes[:, :2] - corner, strict=True):
        word = sample.ink[top:bottom, left:right]
        if word.any():
            ink[row : row + len(word), column : column + word.shape[1]] = word
            words.append(_measure_word(word, skew))
    writing = Handwriting.from_ink(Bitmap(ink), Bitmap(np.zeros((0, 0), np.bool_)))
    if not words or writing.is_blank:
        return []
    outline = Outline(writing)
    bodies, heights, strokes, widths = np.transpose(words)
    body = float(np.median(np.repeat(bodies, strokes.astype(np.intp) + 1)))  # long words tell most
    gaps = boxes[1:, 1] - boxes[:-1, 3]
    return [
        math.degrees(math.atan(outline.slant)),
        body * sample.magnification,
        (outline.pen_width + 1) * sample.magnification,  # contours run through pixels' centres
        float(np.percentile(heights, 80)) / body,
        widths.sum() / strokes.sum() / body,
        float(np.median(gaps)) / body if len(gaps) else math.nan,
        pitch / body,
    ]


def _measure_word(ink: NDArray[np.bool_], skew: float) -> tuple[float, float, float, float]:
    """The height of its body and of the whole, the strokes across its body, and its width."""
    rows, columns = np.nonzero(np.diff(ink, prepend=False, append=False))
    levels = (rows - skew * columns) / math.hypot(1, skew)
    crossings = np.bincount(np.rint(levels - levels.min()).astype(np.intp)) / 2
    smooth = np.convolve(crossings, np.ones(3) / 3)
    body = smooth[smooth >= smooth.max() / 2]
    return len(body), len(crossings), float(body.mean()), ink.shape[1]
