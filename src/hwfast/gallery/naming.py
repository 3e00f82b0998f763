"""Names the writer of a page or a document."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from hwfast.decisions.open_set import is_accepted
from hwfast.gallery import reasons
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery, Pages
from hwfast.matching.embeddings import Vectors
from hwfast.matching.search import best_first
from hwfast.results import (
    Candidate,
    Described,
    DocumentIdentification,
    Failed,
    Identification,
)
from hwfast.text import sentence


class _Naming(NamedTuple):
    writer: str | None
    candidates: tuple[Candidate, ...]
    undecided: str | None
    reason: str | None


def identify(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described]
) -> list[Identification]:
    namings = name_rows(fitted, *fitted.scores_and_evidence(descriptions_of(pages)), top, rate)
    return [
        Identification(*page.place, one.writer, one.candidates, one.undecided, reason=one.reason)
        for page, one in zip(pages, namings, strict=True)
    ]


def identify_document(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described], blank: list[Failed]
) -> DocumentIdentification:
    is_main = fitted.in_main_hand(descriptions_of(pages))
    named = name_one_hand(fitted, descriptions_of(compress(pages, is_main)), top, rate)
    return DocumentIdentification(
        *pages[0].place,
        named.writer,
        named.candidates,
        named.undecided,
        reason=named.reason,
        pages=tuple(page.page for page in pages),
        blank_pages=tuple(page.page for page in blank),
        odd_pages=tuple(page.page for page in compress(pages, ~is_main)),
    )


def name_one_hand(fitted: FittedGallery, pages: Pages, top: int, rate: float) -> _Naming:
    weights, (scores, evidence) = fitted.pooling_weights(pages), fitted.scores_and_evidence(pages)
    return name_rows(fitted, weights @ scores, weights @ evidence, top, rate)[0]


def name_rows(
    fitted: FittedGallery, scores: Vectors, evidence: Vectors, top: int, rate: float
) -> list[_Naming]:
    orders = [best_first(row, top) for row in scores]
    accepted, undecided = np.zeros(len(scores), np.bool_), None
    if open_set := fitted.parts["open_set"]:
        accepted = is_accepted(open_set, evidence, np.array([order[0] for order in orders]), rate)
    else:
        undecided = reasons.too_few_writers(scores.shape[1])
    refusal = sentence(undecided) if undecided else reasons.NO_MATCH
    namings = []
    for order, row, is_named in zip(orders, scores, accepted, strict=True):
        candidates = tuple(Candidate(fitted.writers[n], rounded(row[n])) for n in order.tolist())
        writer, reason = (candidates[0].writer, None) if is_named else (None, refusal)
        namings.append(_Naming(writer, candidates, undecided, reason))
    return namings
