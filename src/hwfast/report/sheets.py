"""Chooses the findings that get a sheet of their own, and gathers each sheet's pictures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from hwfast.report.charts import ScoreChart
from hwfast.report.contents import Finding, Hand
from hwfast.report.exhibits import Exhibit, Exhibits
from hwfast.report.word_pairs import best_pairs

_WORD_PAIRS = 6
_MOST_MISSING = 2  # of one hand's pages, beyond those shown; the rest are only counted


@dataclass(frozen=True)
class ShownHand:
    label: str
    exhibits: list[Exhibit]
    not_shown: int
    word_pairs: list[tuple[Image.Image, Image.Image]]
    """A word of the page in question, and this hand's word that is most like it."""


@dataclass(frozen=True)
class Sheet:
    finding: Finding
    exhibit: Exhibit
    hands: list[ShownHand]
    chart: ScoreChart | None


def choose_sheets(findings: Sequence[Finding], most: int | None) -> list[int]:
    """Indices, in order: adverse findings come first, and then the other outcomes take turns."""
    turns: Counter[str] = Counter()
    queue = []
    for index, finding in sorted(enumerate(findings), key=lambda entry: -entry[1].priority):
        if finding.statement is not None:
            turns[finding.outcome] += 1
            queue.append((finding.tone != "against", turns[finding.outcome], index))
    return sorted(index for *_, index in sorted(queue)[:most])


def make_sheet(finding: Finding, exhibits: Exhibits) -> Sheet:
    exhibit = exhibits.of(finding.page)
    hands = [_show_hand(hand, exhibit, exhibits) for hand in finding.hands]
    distributions = finding.distributions
    chart = distributions.chart(finding.scores) if distributions and finding.scores else None
    return Sheet(finding, exhibit, hands, chart)


def _show_hand(hand: Hand, questioned: Exhibit, exhibits: Exhibits) -> ShownHand:
    listed, words, shapes = [], [], []
    for page in hand.pages[: hand.shown + _MOST_MISSING]:
        exhibit = exhibits.of(page)
        listed.append(exhibit)
        if exhibit.shapes is not None:
            words += exhibit.words
            shapes.append(exhibit.shapes)
        if len(shapes) == hand.shown:
            break
    pairs = []
    if shapes and questioned.shapes is not None:
        best = best_pairs(questioned.shapes, np.concatenate(shapes), _WORD_PAIRS)
        pairs = [(questioned.words[own], words[other]) for own, other in best]
    return ShownHand(hand.label, listed, len(hand.pages) - len(listed), pairs)
