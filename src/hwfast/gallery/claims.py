"""Checks a page, or the pages of a script, against the writer that it is claimed to be by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from hwfast.decisions.open_set import is_unlike
from hwfast.errors import BlankPageError, PageError
from hwfast.gallery import reasons
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery, Pages
from hwfast.gallery.naming import name_rows
from hwfast.matching.embeddings import Vectors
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
    checks = _check(fitted, top, rate, descriptions_of(sound), [str(p.writer) for p in sound])

    def answer(page: Described) -> ClaimCheck:
        check = next(checks)
        return ClaimCheck(*page.place, *check[:-1], reason=check.reason)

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
    main = list(compress(descriptions, is_main))
    (check,) = _check(fitted, top, rate, main, [claim], fitted.pooling_weights(main))
    alone = list(_check(fitted, 1, rate, descriptions, [claim] * len(pages)))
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
    return DocumentClaimCheck(
        *pages[0].place,
        *check[:-1],
        reason=check.reason,
        pages=_numbers(pages),
        blank_pages=_numbers(blank),
        odd_pages=odd,
        failed_pages=_numbers(failed),
    )


def _check(
    fitted: FittedGallery,
    top: int,
    rate: float,
    pages: Pages,
    claims: list[str],
    pooling: Vectors | None = None,
) -> Iterator[_Check]:
    """A check for each page and its claim, or with `pooling` for each row of those weights."""
    claimed = np.array([fitted.writer_numbers[claim] for claim in claims])
    scores, evidence = fitted.scores_and_evidence(pages)
    noise = fitted.method.embeddings(pages).load().noise()
    if pooling is not None:
        scores, evidence, noise = pooling @ scores, pooling @ evidence, pooling**2 @ noise
    unlike = np.zeros(len(claims), np.bool_)
    if open_set := fitted.parts["open_set"]:
        unlike = is_unlike(open_set, evidence, claimed, noise)
    for row, named in enumerate(name_rows(fitted, scores, evidence, top, rate)):
        claim = claims[row]
        verdict: Verdict = "inconclusive"
        if named.writer == claim:
            verdict, reason = "supported", None
        elif named.undecided:
            reason = named.reason
        elif named.candidates[0].writer == claim:
            reason = reasons.WEAK_MATCH
        elif named.writer is not None:
            verdict, reason = "contradicted", reasons.OTHER_IS_NAMED
        elif unlike[row]:
            verdict, reason = "contradicted", reasons.UNLIKE
        else:
            reason = reasons.OTHER_IS_NEARER
        score = rounded(scores[row, claimed[row]])
        yield _Check(claim, verdict, score, named.candidates, named.undecided, reason)


def _numbers(pages: Iterable[Outcome]) -> tuple[int, ...]:
    return tuple(sorted({page.page for page in pages}))


def _bad_claim(page: Described) -> Failed:
    cause = f"the claimed writer, {page.writer}, is not enrolled" if page.writer else "has no claim"
    return Failed(page.source, page.file, page.page, PageError(cause, page.file, page.page))
