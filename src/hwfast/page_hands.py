"""The hands on a page: which lines are whose, judged from the page alone."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast._core.pieces import PlacedShapes, bands_differ
from hwfast.decisions.evidence import log_odds_between
from hwfast.decisions.hands import FEWEST_LETTERS, WEIGHTS, Mask, Pieces, Terms, part_hands
from hwfast.decisions.writings import writings_of
from hwfast.errors import BlankPageError
from hwfast.methods.allograph import Allograph
from hwfast.page import Page

HandSearch: TypeAlias = Literal["none", "several", "all"]
"""Which pages have their hands listed: none are sought, those that have several, or all."""

# The same whatever the method in use, so that a page has the same hands in every gallery.
_JUDGE = Allograph()


class DescribedHand(NamedTuple):
    rows: NDArray[np.intp]
    """Its rows of `Page.lines`."""
    boxes: NDArray[np.int32]
    """Those rows themselves, in the scan's pixels."""
    description: NDArray[Any] | None
    """None if it wrote too little for the method."""


class MainHand(NamedTuple):
    """A page's main hand as a method describes it, and its hands if they are listed."""

    description: NDArray[Any]
    hands: tuple[DescribedHand, ...] = ()


def find_hands(page: Page, weights: Terms = WEIGHTS) -> list[Mask]:
    """For each hand, the main one first, which of `page.lines` it wrote. Empty if there is one.

    Most pages in one hand are seen to be so before their lines have been found.
    """
    if page.handwriting.letters < FEWEST_LETTERS:
        return []
    shapes = PlacedShapes(page.handwriting)
    if not bands_differ(*shapes.by_band()):
        return []
    pieces = Pieces(*shapes.by_line(page.layout))
    hands = part_hands(pieces, len(page.lines), partial(evidence_of_one_writer, page), weights)
    if len(hands) == 1:
        return []
    _, lefts, _, rights = page.layout.boxes.T
    lengths = np.bincount(page.word_lines, rights - lefts, len(page.lines))
    return sorted(hands, key=lambda lines: -lengths[lines].sum())


def main_hand(page: Page) -> Page:
    """The page without the lines of any other hand."""
    hands = find_hands(page)
    return page.with_lines(hands[0]) if hands else page


def describe_hands(
    describe: Callable[[Page], NDArray[Any]], page: Page, search: HandSearch
) -> MainHand:
    def listed(lines: Mask, description: NDArray[Any] | None) -> DescribedHand:
        return DescribedHand(np.flatnonzero(lines), page.lines[lines], description)

    def described(lines: Mask) -> DescribedHand:
        try:
            return listed(lines, describe(page.with_lines(lines)))
        except BlankPageError:
            return listed(lines, None)

    hands = tuple(map(described, [] if search == "none" else find_hands(page)))
    if hands and hands[0].description is not None:
        return MainHand(hands[0].description, hands)
    description = describe(page)
    if search == "all" and not hands:
        hands = (listed(np.ones(len(page.lines), np.bool_), description),)
    return MainHand(description, hands)


def evidence_of_one_writer(page: Page, one: Mask, other: Mask) -> float:
    """The log10 odds for two sets of lines, each described at its own size and skew."""
    try:
        descriptions = [_JUDGE.describe(page.with_lines(lines)) for lines in (one, other)]
    except BlankPageError:
        return np.inf
    odds = log_odds_between(_JUDGE.calibration, writings_of(_JUDGE.embeddings(descriptions)))
    return float(odds[0, 1] / np.log(10))
