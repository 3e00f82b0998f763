"""Checks a page, or the pages of a script, against the writer that it is claimed to be by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from hwfast.decisions.open_set import is_accepted, is_unlike
from hwfast.errors import BlankPageError, PageError
from hwfast.gallery import reasons
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.attributing import with_other_hands
from hwfast.gallery.fitted import FittedGallery
from hwfast.gallery.naming import Question, as_one_hand, each_page, name, weigh_writers
from hwfast.results import (
    Candidate,
    ClaimCheck,
    Described,
    DocumentClaimCheck,
    Failed,
    Outcome,
    Verdict,
)


class _Check(NamedTuple):
    """The fields of a `ClaimCheck`, after its page."""

    claimed: str
    verdict: Verdict
    score: float
    candidates: tuple[Candidate, ...]
    undecided: str | None
    reason: str | None


def check_pages(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described]
) -> list[ClaimCheck | Failed]:
    """Each page claims to be by its `writer`."""
    sound = [page for page in pages if page.writer in fitted.writer_numbers]
    questions = each_page(fitted, descriptions_of(sound)) if sound else []
    checks = _check(fitted, top, rate, questions, [str(page.writer) for page in sound])

    def answer(page: Described) -> ClaimCheck:
        check = next(checks)
        main = ClaimCheck(*page.place, *check[:-1], reason=check.reason)
        return with_other_hands(main, [page], partial(check_pages, fitted, 1, rate))

    return [answer(p) if p.writer in fitted.writer_numbers else _bad_claim(p) for p in pages]


def script_by_script(
    outcomes: Iterable[Outcome],
    answer: Callable[[list[Described], list[Failed], list[Failed]], DocumentClaimCheck | Failed],
) -> Iterator[DocumentClaimCheck | Failed]:
    """One answer for each writer that a file is claimed for, after its unreadable pages.

    A table's rows for single pages are sources of their own, so a file may span several.
    """
    for _, file in groupby(outcomes, lambda page: page.file or page.source):
        scripts: dict[str | None, dict[object, Described]] = defaultdict(dict)
        blank: list[Failed] = []
        failed: list[Failed] = []
        for page in file:
            if isinstance(page, Described):
                scripts[page.writer].setdefault((page.page, page.crop), page)
            else:
                (blank if isinstance(page.error, BlankPageError) else failed).append(page)
        yield from failed or ([] if scripts else blank[:1])
        yield from (answer(list(pages.values()), blank, failed) for pages in scripts.values())


def check_script(
    fitted: FittedGallery,
    top: int,
    rate: float,
    pages: list[Described],
    blank: list[Failed],
    failed: list[Failed],
) -> DocumentClaimCheck | Failed:
    """The main hand's verdict, unless some page speaks against it or could not be read."""
    claim = pages[0].writer
    if claim is None or claim not in fitted.writer_numbers:
        return _bad_claim(pages[0])
    descriptions = descriptions_of(pages)
    is_main = fitted.in_main_hand(descriptions)
    each = each_page(fitted, descriptions)
    (check,) = _check(fitted, top, rate, [as_one_hand(list(compress(each, is_main)))], [claim])
    alone = list(_check(fitted, 1, rate, each, [claim] * len(pages)))
    verdicts = np.array([one.verdict for one in alone])
    is_own, is_foreign = verdicts == "supported", verdicts == "contradicted"
    is_nearest = np.array([one.candidates[0].writer == claim for one in alone])
    # Where the main hand is the claimed writer's, a page's own verdict says more than grouping.
    is_odd = (~is_main & ~is_own) | is_foreign if check.verdict == "supported" else ~is_main
    odd = _numbers(compress(pages, is_odd))
    own = _numbers(compress(pages, is_own | (is_odd & is_nearest)))
    doubt = None
    if check.verdict != "supported":
        doubt = reasons.only_some(own) if own else None
    elif odd or failed:
        doubt = reasons.other_hand(odd) if odd else reasons.unread(_numbers(failed))
    if doubt:
        check = check._replace(verdict="inconclusive", reason=doubt)
    script = DocumentClaimCheck(
        *pages[0].place,
        *check[:-1],
        reason=check.reason,
        pages=_numbers(pages),
        blank_pages=_numbers(blank),
        odd_pages=odd,
        failed_pages=_numbers(failed),
    )
    return with_other_hands(script, pages, partial(check_pages, fitted, 1, rate))


def _check(
    fitted: FittedGallery, top: int, rate: float, questions: list[Question], claims: list[str]
) -> Iterator[_Check]:
    claimed = [fitted.writer_numbers[claim] for claim in claims]
    evidence, _ = weigh_writers(fitted, questions, claimed)
    calibration = fitted.calibration
    accepted = is_accepted(calibration, evidence, len(fitted.writers), rate)
    unlike = is_unlike(calibration, evidence)
    for row, named in enumerate(name(fitted, questions, top, rate)):
        claim, is_for = claims[row], evidence.log_odds[row] > 0
        verdict: Verdict = "inconclusive"
        if not fitted.enrolled.hands_of(claimed[row]):
            reason: str | None = reasons.REMOVED
        elif named.writer == claim or (claim in named.twins and accepted[row]):
            verdict, reason = "supported", None
        elif named.undecided or named.reason == reasons.SEVERAL_MATCH:
            reason = named.reason
        elif named.writer is not None and not is_for:
            verdict, reason = "contradicted", reasons.OTHER_IS_NAMED
        elif unlike[row]:
            verdict, reason = "contradicted", reasons.UNLIKE
        elif not is_for:
            reason = reasons.NO_MATCH_TO_CLAIM
        else:
            is_nearest = named.candidates[0].writer == claim
            reason = reasons.WEAK_CLAIM if is_nearest else reasons.OTHER_IS_NEARER
        score = rounded(questions[row].scores[claimed[row]])
        yield _Check(claim, verdict, score, named.candidates, named.undecided, reason)


def _numbers(pages: Iterable[Outcome]) -> tuple[int, ...]:
    return tuple(sorted({page.page for page in pages}))


def _bad_claim(page: Described) -> Failed:
    cause = f"the claimed writer, {page.writer}, is not enrolled" if page.writer else "has no claim"
    return Failed(page.source, page.file, page.page, PageError(cause, page.file, page.page))
