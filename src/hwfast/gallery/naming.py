"""Names the writer of a page or a document, and checks a claimed one."""

from collections.abc import Iterator
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from hwfast.decisions.open_set import FEWEST_WRITERS, is_accepted, is_unlike
from hwfast.errors import PageError
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery, Pages
from hwfast.matching.embeddings import Vectors
from hwfast.matching.search import best_first
from hwfast.results import (
    Candidate,
    ClaimCheck,
    Described,
    DocumentIdentification,
    Failed,
    Identification,
)


class _Naming(NamedTuple):
    """The fields of an `Identification`, after its page."""

    writer: str | None
    candidates: tuple[Candidate, ...]
    undecided: str | None


def identify(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described]
) -> list[Identification]:
    namings = _name(fitted, *fitted.scores_and_evidence(descriptions_of(pages)), top, rate)
    return [Identification(*page.place, *one) for page, one in zip(pages, namings, strict=True)]


def identify_document(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described], blank: list[Failed]
) -> DocumentIdentification:
    is_main = fitted.in_main_hand(descriptions_of(pages))
    return DocumentIdentification(
        *pages[0].place,
        *name_one_hand(fitted, descriptions_of(compress(pages, is_main)), top, rate),
        pages=tuple(page.page for page in pages),
        blank_pages=tuple(page.page for page in blank),
        odd_pages=tuple(page.page for page in compress(pages, ~is_main)),
    )


def check_claims(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described]
) -> list[ClaimCheck | Failed]:
    """Each page claims to be by its `writer`."""
    sound = [page for page in pages if page.writer in fitted.writer_numbers]
    checks = _check_claims(fitted, top, rate, sound)
    return [next(checks) if p.writer in fitted.writer_numbers else _bad_claim(p) for p in pages]


def _check_claims(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described]
) -> Iterator[ClaimCheck]:
    claimed = np.array([fitted.writer_numbers[str(page.writer)] for page in pages])
    scores, evidence = fitted.scores_and_evidence(descriptions := descriptions_of(pages))
    unlike = np.zeros(len(pages), np.bool_)
    if open_set := fitted.parts["open_set"]:
        noise = fitted.method.embeddings(descriptions).load().noise()
        unlike = is_unlike(open_set, evidence, claimed, noise)
    for row, (named, candidates, undecided) in enumerate(
        _name(fitted, scores, evidence, top, rate)
    ):
        claim = fitted.writers[claimed[row]]
        verdict: Literal["supported", "contradicted", "inconclusive"] = "inconclusive"
        if named == claim:
            verdict = "supported"
        elif candidates[0].writer != claim and (named is not None or unlike[row]):
            verdict = "contradicted"
        score = rounded(scores[row, claimed[row]])
        yield ClaimCheck(*pages[row].place, claim, verdict, score, candidates, undecided)


def _bad_claim(page: Described) -> Failed:
    cause = f"the claimed writer, {page.writer}, is not enrolled" if page.writer else "has no claim"
    return Failed(page.source, page.file, page.page, PageError(cause, page.file, page.page))


def _name(
    fitted: FittedGallery, scores: Vectors, evidence: Vectors, top: int, rate: float
) -> list[_Naming]:
    orders = [best_first(row, top) for row in scores]
    accepted, undecided = np.zeros(len(scores), np.bool_), None
    if open_set := fitted.parts["open_set"]:
        accepted = is_accepted(open_set, evidence, np.array([order[0] for order in orders]), rate)
    else:
        undecided = (
            f"the gallery is too small to tell a match from a stranger: that takes "
            f"{FEWEST_WRITERS} writers, and it has {scores.shape[1]}"
        )
    namings = []
    for order, row, is_named in zip(orders, scores, accepted, strict=True):
        candidates = tuple(Candidate(fitted.writers[n], rounded(row[n])) for n in order.tolist())
        namings.append(_Naming(candidates[0].writer if is_named else None, candidates, undecided))
    return namings


def name_one_hand(fitted: FittedGallery, pages: Pages, top: int, rate: float) -> _Naming:
    weights, (scores, evidence) = fitted.pooling_weights(pages), fitted.scores_and_evidence(pages)
    return _name(fitted, weights @ scores, weights @ evidence, top, rate)[0]
