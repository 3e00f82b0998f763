"""Names the hands on a page, and says what a second hand does to a claim."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias, TypeVar

import numpy as np

from hwfast.page_hands import DescribedHand
from hwfast.results import ClaimCheck, Described, Failed, Hand, Identification, PageHands
from hwfast.text import spans

_Check = TypeVar("_Check", bound=ClaimCheck)
_Found: TypeAlias = tuple[Described, DescribedHand]

# The side of a scan's box that is uppermost as the page is read, and the side opposite.
_UPPER_AND_LOWER = {0: [0, 2], 90: [1, 3], 180: [2, 0], 270: [3, 1]}
_THIRDS = "at the top", "in the middle", "at the bottom"


def list_hands(
    identify: Callable[[list[Described]], Iterable[Identification]] | None, pages: list[Described]
) -> list[PageHands]:
    """Each hand is named as a page of its own would be, if there is a gallery to `identify` it."""
    alone = _alone((page, hand) for page in pages for hand in page.hands)
    writers = (one.writer for one in (identify(alone) if identify and alone else ()))

    def named(hand: DescribedHand) -> Hand:
        writer = None if hand.description is None else next(writers, None)
        boxes = tuple(map(tuple, hand.boxes.tolist()))
        return Hand(writer, boxes, tuple((hand.rows + 1).tolist()))

    return [PageHands(*page.place, tuple(map(named, page.hands))) for page in pages]


def with_other_hands(
    check: _Check,
    pages: Sequence[Described],
    check_pages: Callable[[list[Described]], Iterable[ClaimCheck | Failed]],
) -> _Check:
    """Amend the check of these pages' main hands for any others that they have.

    Such a claim is never supported, and is contradicted only if each hand contradicts it.
    """
    others = [(page, hand) for page in pages for hand in page.hands[1:]]
    if not others:
        return check
    check = replace(check, other_hands=max(page.other_hands for page in pages))

    def where(hands: Iterable[_Found]) -> str:
        return ", and ".join(_place(*found, with_page=len(pages) > 1) for found in hands)

    if check.verdict == "supported":
        reason = (
            f"The claimed writer matches, but another hand seems to have written {where(others)}."
        )
        return replace(check, verdict="inconclusive", reason=reason)

    alone = _alone(others)
    checks = iter(check_pages(alone) if alone else ())
    verdicts = [
        None if hand.description is None else getattr(next(checks), "verdict", None)
        for _, hand in others
    ]
    if own := [one for one, said in zip(others, verdicts, strict=True) if said == "supported"]:
        reason = f"The claimed writer matches {where(own)}, but not the main hand."
    elif check.verdict == "inconclusive":
        reason = f"{check.reason} Another hand seems to have written {where(others)}."
    elif set(verdicts) == {"contradicted"}:
        return check
    else:
        reason = f"The main hand is not the claimed writer's, but {where(others)} may be."
    return replace(check, verdict="inconclusive", reason=reason)


def _alone(hands: Iterable[_Found]) -> list[Described]:
    """A page for each hand that wrote enough to be described."""
    return [
        Described(*page.place, page.writer, hand.description)
        for page, hand in hands
        if hand.description is not None
    ]


def _place(page: Described, hand: DescribedHand, *, with_page: bool) -> str:
    """Such as "lines 7 to 9 (at the bottom)"."""
    sides = _UPPER_AND_LOWER[page.turn or 0]
    sign = 1 if sides[0] < sides[1] else -1
    every = sign * np.vstack([one.boxes for one in page.hands])[:, sides]
    depths = (sign * hand.boxes[:, sides].mean(axis=1) - every.min()) / np.ptp(every)
    upper, middle, lower = np.quantile(depths, [0.1, 0.5, 0.9])
    third = "across the page" if lower - upper > 0.5 else _THIRDS[min(int(3 * middle), 2)]
    lines = f"line{'s' * (len(hand.rows) > 1)} {spans((hand.rows + 1).tolist())}"
    return f"{lines} ({third})" + f" of page {page.page}" * (with_page or page.page > 1)
