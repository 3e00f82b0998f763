"""Turns the numbers that a fitted gallery gives into results with names."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import SupportsFloat, TypeVar

from hwfast.batch import Described, Failed, Outcome
from hwfast.errors import BlankPageError, GalleryError, PageError
from hwfast.gallery.database import Database
from hwfast.gallery.fitted import Ranking
from hwfast.gallery.snapshot import Snapshot, SupersededError
from hwfast.methods.base import Method
from hwfast.results import (
    Candidate,
    ClaimCheck,
    DocumentIdentification,
    Identification,
    Match,
    SearchResult,
    page_of,
)

_Answer = TypeVar("_Answer")

# Enough to share each pass over the model. Fixed, so that no score depends on timing or jobs.
_PAGES_A_BLOCK = 32
_SCORE_DIGITS = 6


class Answerer:
    """Answers a batch from one snapshot, unless part of it leaves the file before it is read."""

    def __init__(self, database: Database, method: Method, snapshot: Snapshot) -> None:
        self._database = database
        self._method = method
        self._use(snapshot)

    def _use(self, snapshot: Snapshot) -> None:
        if snapshot.is_empty:
            raise self._database.error("has no pages; enrol some first")
        self.snapshot = snapshot

    def ask(self, question: Callable[[Snapshot], _Answer]) -> _Answer:
        answer = self._answer(question)
        if self.snapshot.has_unsaved_model:
            with suppress(GalleryError):  # a read-only gallery still answers
                self.snapshot.store()
        return answer

    def fit(self) -> None:
        self._answer(lambda now: now.reference)
        if self.snapshot.has_unsaved_model:
            self.snapshot.store()

    def _answer(self, question: Callable[[Snapshot], _Answer]) -> _Answer:
        while True:
            try:
                return question(self.snapshot)
            except SupersededError:
                self._use(Snapshot(self._database, self._method))
            except (LookupError, TypeError, ValueError) as error:
                # Arguments have been checked, and checksums do not stop a forged file.
                cause = f"gave no answer: either it is damaged or hwfast has a fault ({error!r})"
                raise self._database.error(cause) from error

    def in_blocks(
        self,
        outcomes: Iterable[Outcome],
        question: Callable[[Snapshot, list[Described]], Sequence[_Answer]],
    ) -> Iterator[_Answer | Failed]:
        """Answer the written pages a block at a time, with the others kept in their places."""
        outcomes = iter(outcomes)
        while block := list(islice(outcomes, _PAGES_A_BLOCK)):
            pages = [page for page in block if isinstance(page, Described)]
            answers = iter(self.ask(lambda now: question(now, pages)) if pages else ())  # noqa: B023
            yield from (page if isinstance(page, Failed) else next(answers) for page in block)

    def by_document(
        self, outcomes: Iterable[Outcome], top: int, rate: float
    ) -> Iterator[DocumentIdentification | Failed]:
        """One answer a file, after any of its pages that could not be read."""
        for _, document in groupby(outcomes, lambda page: (page.source, page.file)):
            written: list[Described] = []
            blank: list[Failed] = []
            for page in document:
                if isinstance(page, Described):
                    written.append(page)
                elif isinstance(page, Failed) and isinstance(page.error, BlankPageError):
                    blank.append(page)
                elif isinstance(page, Failed):
                    yield page
            if written:
                yield self.ask(lambda now: _identify_document(now, written, blank, top, rate))  # noqa: B023
            else:
                yield from blank[:1]


def rounded(score: SupportsFloat) -> float:
    """Drop the digits that single precision makes up."""
    if not math.isfinite(score):
        raise ValueError("a score is not a number")
    return round(float(score), _SCORE_DIGITS)


def _candidates(snapshot: Snapshot, ranking: Ranking) -> tuple[Candidate, ...]:
    pairs = zip(ranking.writers.tolist(), ranking.scores.tolist(), strict=True)
    return tuple(Candidate(snapshot.writers[writer], rounded(score)) for writer, score in pairs)


def named_writer(snapshot: Snapshot, ranking: Ranking) -> str | None:
    return snapshot.writers[int(ranking.writers[0])] if ranking.accepted else None


def identify(
    snapshot: Snapshot, pages: list[Described], top: int, rate: float
) -> list[Identification]:
    rankings = snapshot.reference.rank([page.description for page in pages], top, rate)
    return [
        Identification(
            *page_of(page),
            named_writer(snapshot, ranking),
            _candidates(snapshot, ranking),
            ranking.undecided,
        )
        for page, ranking in zip(pages, rankings, strict=True)
    ]


def _identify_document(
    snapshot: Snapshot, pages: list[Described], blank: list[Failed], top: int, rate: float
) -> DocumentIdentification:
    pooled = snapshot.reference.rank_document([page.description for page in pages], top, rate)
    return DocumentIdentification(
        *page_of(pages[0]),
        named_writer(snapshot, pooled.ranking),
        _candidates(snapshot, pooled.ranking),
        pooled.ranking.undecided,
        pages=tuple(page.page for page in pages),
        blank_pages=tuple(page.page for page in blank),
        odd_pages=tuple(pages[index].page for index in pooled.odd_pages),
    )


def check_claims(
    snapshot: Snapshot, pages: list[Described], claims: Sequence[str | None], top: int, rate: float
) -> list[ClaimCheck | Failed]:
    """`claims` has a writer for each source."""
    numbers = [snapshot.writer_numbers.get(claims[page.source] or "", -1) for page in pages]
    descriptions = [page.description for page, n in zip(pages, numbers, strict=True) if n >= 0]
    claimed = [number for number in numbers if number >= 0]
    checks = iter(
        snapshot.reference.check_claims(descriptions, claimed, top, rate) if claimed else ()
    )
    results: list[ClaimCheck | Failed] = []
    for page, number in zip(pages, numbers, strict=True):
        claim = claims[page.source]
        if claim is None or number < 0:
            cause = f"the claimed writer, {claim}, is not enrolled" if claim else "has no claim"
            error = PageError(cause, page.file, page.page)
            results.append(Failed(page.source, page.file, page.page, error))
            continue
        check = next(checks)
        results.append(
            ClaimCheck(
                *page_of(page),
                claim,
                check.verdict,
                rounded(check.score),
                _candidates(snapshot, check.ranking),
                check.ranking.undecided,
            )
        )
    return results


def search(snapshot: Snapshot, pages: list[Described], top: int) -> list[SearchResult]:
    nearest = snapshot.reference.nearest_pages([page.description for page in pages], top)
    results = []
    for page, numbers, scores in zip(pages, *nearest, strict=True):
        matches = tuple(
            Match(found.file, found.page, found.digest, found.writer, found.crop, rounded(score))
            for found, score in zip(snapshot.pages(numbers), scores, strict=True)
        )
        results.append(SearchResult(*page_of(page), matches))
    return results
