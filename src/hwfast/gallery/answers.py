"""Puts a fitted gallery's scores to the decisions, and gives the answers their names."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, count, groupby
from typing import Literal, NamedTuple, SupportsFloat, TypeVar

import numpy as np

from hwfast.decisions.groups import group_pages
from hwfast.decisions.likelihood import RatioModel, in_words
from hwfast.decisions.open_set import FEWEST_WRITERS, is_accepted, is_unlike
from hwfast.errors import BlankPageError, HwfastError, PageError
from hwfast.gallery.fitted import PAGES_A_BLOCK, FittedGallery, Pages
from hwfast.gallery.snapshot import Snapshot
from hwfast.lazy import in_blocks
from hwfast.matching.embeddings import Vectors
from hwfast.matching.search import best_first
from hwfast.methods.base import Description
from hwfast.results import (
    Candidate,
    ClaimCheck,
    Described,
    DocumentIdentification,
    EmbeddedPage,
    Failed,
    GroupedPage,
    Identification,
    Match,
    Outcome,
    PageResult,
    SearchResult,
    Verification,
)

_Answer = TypeVar("_Answer")

_SCORE_DIGITS = 6
# In standard deviations of a page's scores. On IAM and the Arabic set, the wrong way up gained so
# much for no enrolled writer, and for under a tenth of the strangers.
_CLEAR_GAIN = 1.25
_MEANING = (
    "The ratio compares how often such a score arises from one writer and from two, among the"
    " gallery's pages. It is not the probability that the writer is the same, and holds only as"
    " far as the gallery's script, pens and scans are like these.",
    "It can support an examiner's judgement. It proves nothing alone.",
)
_BOUNDED = "The ratio has been cut to the most that this many reference pairs can support."
_IDENTICAL = "The two are the same scan, so comparing them says nothing about a writer."
_ENROLLED = "The gallery holds a page that is being compared, which can bias the ratio."
_HALVES = (
    "Few writers in the gallery have two pages, so the two halves of a page stood in for pairs by "
    "one writer. They share pen and sitting, so a ratio that favours two writers may be overstated."
)


class _Naming(NamedTuple):
    """The fields of an `Identification`, after its page."""

    writer: str | None
    candidates: tuple[Candidate, ...]
    undecided: str | None


def right_way_up(scores_of: Callable[[Pages], Vectors], page: Outcome) -> Outcome:
    """Turn a turned page round if the gallery clearly knows it better so.

    The turn is judged from the page alone, which may be in a script that misleads that judgement.
    """
    if isinstance(page, Failed) or page.turned_round is None:
        return page
    as_read, turned_round = scores_of([page.description, page.turned_round])
    if turned_round.max() - as_read.max() <= _CLEAR_GAIN * as_read.std():
        return page
    turn = ((page.turn or 0) + 180) % 360
    return replace(page, description=page.turned_round, turned_round=page.description, turn=turn)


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


def identify(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described]
) -> list[Identification]:
    namings = _name(fitted, *fitted.scores_and_evidence(_descriptions(pages)), top, rate)
    return [Identification(*page.place, *one) for page, one in zip(pages, namings, strict=True)]


def identify_document(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described], blank: list[Failed]
) -> DocumentIdentification:
    is_main = fitted.in_main_hand(_descriptions(pages))
    return DocumentIdentification(
        *pages[0].place,
        *_name_one_hand(fitted, _descriptions(compress(pages, is_main)), top, rate),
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
    scores, evidence = fitted.scores_and_evidence(descriptions := _descriptions(pages))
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
        score = _rounded(scores[row, claimed[row]])
        yield ClaimCheck(*pages[row].place, claim, verdict, score, candidates, undecided)


def _bad_claim(page: Described) -> Failed:
    cause = f"the claimed writer, {page.writer}, is not enrolled" if page.writer else "has no claim"
    return Failed(page.source, page.file, page.page, PageError(cause, page.file, page.page))


def search(
    snapshot: Snapshot, top: int, exclude_self: bool, pages: list[Described]
) -> list[SearchResult]:
    results = []
    for page, row in zip(pages, snapshot.fitted.similarities(_descriptions(pages)), strict=True):
        own = snapshot.numbers_of(page) if exclude_self else []
        nearest = best_first(row, top + len(own))
        nearest = nearest[[number not in own for number in nearest.tolist()]][:top]
        matches = tuple(
            Match(found.file, found.page, found.digest, found.writer, found.crop, _rounded(score))
            for found, score in zip(snapshot.pages(nearest), row[nearest], strict=True)
            if found is not None
        )
        results.append(SearchResult(*page.place, matches))
    return results


def embed(fitted: FittedGallery, pages: list[Described]) -> list[EmbeddedPage]:
    vectors = fitted.search_vectors(_descriptions(pages))
    return [EmbeddedPage(*page.place, vector) for page, vector in zip(pages, vectors, strict=True)]


def as_rows(results: Iterable[EmbeddedPage | Failed]) -> Vectors:
    """Any failure raises, since a file that cannot be opened has an unknown number of rows."""
    rows = []
    for result in results:
        if isinstance(result, Failed):
            error = result.error
            raise type(error)(error.cause, error.file or f"source {result.source}", error.page)
        rows.append(result.vector)
    if not rows:
        raise HwfastError("there is no page to embed")
    return np.stack(rows)


def cluster(
    fitted: FittedGallery, rate: float, outcomes: Sequence[Outcome]
) -> list[GroupedPage | Failed]:
    """`fitted` may have no parts, for a pile that has no gallery."""
    pages = _descriptions(page for page in outcomes if isinstance(page, Described))
    context = fitted.parts.get("pile_context")
    groups = group_pages(fitted.method.embeddings(pages), context).tolist() if pages else []
    members: dict[int, list[Description]] = defaultdict(list)
    for group, page in zip(groups, pages, strict=True):
        members[group].append(page)
    writers = {
        group: _name_one_hand(fitted, own, 1, rate).writer if fitted.writers else None
        for group, own in members.items()
    }
    # Groups may have been enrolled as writers, and a new group must not pass for one of them.
    spare = (name for n in count(1) if (name := f"group-{n}") not in fitted.writer_numbers)
    names = {group: writer or next(spare) for group, writer in writers.items()}
    labels = ((names[group], writers[group]) for group in groups)
    return [p if isinstance(p, Failed) else GroupedPage(*p.place, *next(labels)) for p in outcomes]


def one_page_a_side(outcomes: Iterable[Outcome]) -> list[Described]:
    """The one written page of each of two sources."""
    written: dict[int, Described] = {}
    blank: dict[int, PageError] = {}
    for page in outcomes:
        if isinstance(page, Failed):
            if not isinstance(page.error, BlankPageError):
                raise page.error
            blank.setdefault(page.source, page.error)
        elif written.setdefault(page.source, page) is not page:
            cause = "is one of several written pages; verify takes one a side (see --pages)"
            raise PageError(cause, page.file, page.page)
    for source, side in enumerate(("first", "second")):
        if source not in written:
            raise blank.get(source) or HwfastError(f"the {side} scan has no page to read")
    return [written[0], written[1]]


def verify(fitted: FittedGallery, pair: list[Described], is_enrolled: bool) -> Verification:
    """`is_enrolled` says that the gallery holds either page."""
    model: RatioModel = fitted.parts["ratios"]
    score, log10_ratio = model.compare(fitted.method.embeddings(_descriptions(pair)).load())
    lowest, highest = model.bounds
    caveats = {
        _IDENTICAL: np.array_equal(pair[0].description, pair[1].description),
        _ENROLLED: is_enrolled,
        _HALVES: model.by_halves,
        _BOUNDED: not lowest < log10_ratio < highest,
    }
    return Verification(
        PageResult(*pair[0].place),
        PageResult(*pair[1].place),
        _rounded(score),
        _rounded(log10_ratio),
        (_rounded(lowest), _rounded(highest)),
        len(model.same),
        len(model.different),
        in_words(log10_ratio),
        (*compress(caveats, caveats.values()), *_MEANING),
    )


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
        candidates = tuple(Candidate(fitted.writers[n], _rounded(row[n])) for n in order.tolist())
        namings.append(_Naming(candidates[0].writer if is_named else None, candidates, undecided))
    return namings


def _name_one_hand(fitted: FittedGallery, pages: Pages, top: int, rate: float) -> _Naming:
    weights, (scores, evidence) = fitted.pooling_weights(pages), fitted.scores_and_evidence(pages)
    return _name(fitted, weights @ scores, weights @ evidence, top, rate)[0]


def _descriptions(pages: Iterable[Described]) -> list[Description]:
    return [page.description for page in pages]


def _rounded(score: SupportsFloat) -> float:
    """Drop the digits that single precision makes up."""
    if not math.isfinite(score):
        raise ValueError("a score is not a number")
    return round(float(score), _SCORE_DIGITS)
