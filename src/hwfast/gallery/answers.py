"""What all answers share: the way from described pages to results, in their order."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import SupportsFloat, TypeVar

from hwfast.errors import BlankPageError
from hwfast.gallery.fitted import PAGES_A_BLOCK, Pages
from hwfast.lazy import in_blocks
from hwfast.methods.base import Description
from hwfast.results import (
    Described,
    Failed,
    Outcome,
)

_Answer = TypeVar("_Answer")

_SCORE_DIGITS = 6


def right_way_up(prefers_second: Callable[[Pages], bool], page: Outcome) -> Outcome:
    """Turn a turned page round if the gallery clearly knows it better so.

    The turn is judged from the page alone, which may be in a script that misleads that judgement.
    """
    if isinstance(page, Failed) or page.turned_round is None:
        return page
    if not prefers_second([page.description, page.turned_round]):
        return page
    return page.other_way_up()


def page_by_page(
    outcomes: Iterable[Outcome], answer: Callable[[list[Described]], Iterable[_Answer]]
) -> Iterator[_Answer | Failed]:
    """Answer the written pages a block at a time, with the others kept in their places."""
    for block in in_blocks(outcomes, PAGES_A_BLOCK):
        pages = [page for page in block if isinstance(page, Described)]
        answers = iter(answer(pages) if pages else ())
        yield from (page if isinstance(page, Failed) else next(answers) for page in block)


def document_by_document(
    outcomes: Iterable[Outcome], answer: Callable[[list[Described], list[Failed]], _Answer]
) -> Iterator[_Answer | Failed]:
    """One answer a file from its written and blank pages, after any that could not be read."""
    for _, document in groupby(outcomes, lambda page: (page.source, page.file)):
        written: list[Described] = []
        blank: list[Failed] = []
        for page in document:
            if isinstance(page, Described):
                written.append(page)
            elif isinstance(page.error, BlankPageError):
                blank.append(page)
            else:
                yield page
        yield from [answer(written, blank)] if written else blank[:1]


def descriptions_of(pages: Iterable[Described]) -> list[Description]:
    return [page.description for page in pages]


def rounded(score: SupportsFloat) -> float:
    """Drop the digits that single precision makes up."""
    if not math.isfinite(score):
        raise ValueError("a score is not a number")
    return round(float(score), _SCORE_DIGITS)
