"""Sets a page beside known writing, and says what their score was made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from hwfast.batch.sources import Source, Sources, each_source, writer_name
from hwfast.blas import one_blas_thread
from hwfast.decisions.groups import whiten_pile
from hwfast.decisions.likelihood import linear_pair_score
from hwfast.explanation.forms import Form, telling_forms
from hwfast.explanation.measures import Lines, Measure, compare_measures, measure_lines
from hwfast.explanation.rereading import Missing, Samples, Scored
from hwfast.explanation.samples import Sample
from hwfast.explanation.shares import Shares, share_out
from hwfast.gallery import Gallery
from hwfast.gallery.fitted import WEIGHING, FittedGallery
from hwfast.lazy import lazy_property
from hwfast.matching.embeddings import Vectors, at_intervals
from hwfast.matching.linear import LinearScore, linear_cosine
from hwfast.matching.whitening import Whitening
from hwfast.methods.allograph import Allograph
from hwfast.methods.base import Description, Method
from hwfast.results import ClaimCheck, GroupedPage, Identification, Verification
from hwfast.scans import ReadOptions

Scoring: TypeAlias = Callable[[Sample, Sequence[Sample]], LinearScore | None]
"""Scores the page in question, given the known pages that could be read; None if it cannot."""

# Known pages are read until there are this many of both, so more of single words than of pages.
_ENOUGH_PAGES, _ENOUGH_LINES = 3, 10
_MOST_PAGES_TRIED = 12
_MOST_PAGES_OF_A_PILE = 64
_METHOD = Allograph()


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why a page was found like or unlike some known writing."""

    shares: Shares | None
    """None unless the method is `allograph` and the scans that the score needs can be read."""
    agreeing: tuple[Form, ...]
    """The forms that raised the score most, in that order."""
    differing: tuple[Form, ...]
    """Those that lowered it most."""
    measures: tuple[Measure, ...]
    known_pages: int
    """How many known pages were examined."""
    missing: tuple[Missing, ...]
    """The pages of either side that were tried and could not be shown."""


def explain(
    result: Identification | ClaimCheck | Verification | GroupedPage,
    gallery: Gallery | None = None,
    writer: str | None = None,
    *,
    sources: Sources = (),
    read: ReadOptions | None = None,
) -> Explanation:
    """Explain a result of `gallery`, by reading both sides' scans again.

    The page is set beside `writer`, or else the claimed writer, the best candidate, the writer of
    its group or the second side of a pair. `read` and `sources` are as the query was given them;
    `sources` is needed only for pages that came from memory. A pair may have no gallery.
    """
    given: list[Source] = list(each_source(sources))
    if isinstance(result, Verification):
        given = [source for side in given for source in each_source(side)]
    samples = Samples(gallery, read or ReadOptions(), given)
    explainer = Explainer(gallery, samples, method_of(result))
    if not isinstance(result, Identification | ClaimCheck | Verification | GroupedPage):
        raise TypeError(
            f"result must be one answer of identify, check_claims, verify or cluster, "
            f"not {type(result).__name__}"
        )
    if isinstance(result, Verification):
        if writer is not None:
            raise ValueError("a verification compares two pages, so it takes no writer")
        known = result.second_pages or [result.second]
        return explainer.explain(result.first, known, explainer.pair_score)
    if gallery is None:
        raise ValueError("this result needs the gallery that has the writer to compare with")
    writer = _writer_of(result) if writer is None else writer_name(writer)
    return explainer.explain(result, gallery.pages(writer), explainer.writer_score(writer))


def method_of(result: object) -> Method | None:
    """The method behind a result that has no gallery, if its score can be shared out."""
    return _METHOD if isinstance(result, Verification) and result.method == _METHOD.name else None


def _writer_of(result: Identification | ClaimCheck | GroupedPage) -> str:
    if isinstance(result, Identification):
        return result.candidates[0].writer
    if isinstance(result, ClaimCheck):
        return result.claimed
    if result.writer is None:
        raise ValueError(f"{result.group} matches no enrolled writer, so give one to compare with")
    return result.writer


class Explainer:
    """Makes any number of explanations from one gallery, or for one `pile` and its `method`."""

    def __init__(
        self,
        gallery: Gallery | None,
        samples: Samples,
        method: Method | None = None,
        pile: Sequence[Scored] = (),
    ) -> None:
        self._gallery, self._samples, self._pile = gallery, samples, pile
        # Only this method keeps the places of its shapes. A subclass may embed them otherwise.
        self._can_share = type(method if gallery is None else gallery.method) is Allograph
        self._lines = WeakKeyDictionary[Sample, Lines]()

    @one_blas_thread
    def explain(self, page: Scored, known: Sequence[Scored], score: Scoring | None) -> Explanation:
        own, tried = self._samples.of(page), self._read_known(known)
        others = [one for one in tried if isinstance(one, Sample)]
        shares = None
        forms: tuple[tuple[Form, ...], tuple[Form, ...]] = (), ()
        if isinstance(own, Sample) and not own.page.is_blank and self._can_share and score:
            linear = score(own, others)
            if linear is not None:
                shares = share_out(linear, own)
                forms = telling_forms(own, shares.values, others)
        measures = compare_measures(self._measure([own]), self._measure(others))
        missing = tuple(one for one in (own, *tried) if isinstance(one, Missing))
        return Explanation(shares, *forms, measures, len(others), missing)

    def writer_score(self, writer: str) -> Scoring:
        """The score of `identify` and of claims. It needs no known scan."""

        def score(own: Sample, _: Sequence[Sample]) -> LinearScore | None:
            fitted = self._gallery and self._gallery.fitted(*WEIGHING)
            if not fitted or writer not in fitted.writer_numbers:
                return None
            return fitted.linear_score(_vectors([own])[0], writer)

        return score

    def pair_score(self, own: Sample, others: Sequence[Sample]) -> LinearScore | None:
        """The score of `verify`."""
        if not (known := _describe(others)):
            return None
        fitted = self._gallery.fitted(*WEIGHING) if self._gallery else FittedGallery(_METHOD)
        (page,) = _describe([own])
        return linear_pair_score(
            fitted.pair([page], known), _METHOD.summarise(page), _METHOD.blocks
        )

    def group_score(self, own: Sample, others: Sequence[Sample]) -> LinearScore | None:
        """The mean of the cosines by which `cluster` groups, before it allows for noise."""
        if not len(vectors := _vectors(others)) or self._pile_whitening is None:
            return None
        return linear_cosine(self._pile_whitening, _vectors([own])[0], vectors)

    @lazy_property
    def _pile_whitening(self) -> Whitening | None:
        chosen = at_intervals(len(self._pile), _MOST_PAGES_OF_A_PILE)
        found = (self._samples.of(self._pile[index]) for index in chosen)
        pages = _describe(one for one in found if isinstance(one, Sample))
        return whiten_pile(_METHOD.embeddings(pages))[0] if pages else None

    def _read_known(self, known: Sequence[Scored]) -> list[Sample | Missing]:
        tried: list[Sample | Missing] = []
        for page in known[:_MOST_PAGES_TRIED]:
            tried.append(self._samples.of(page))
            lines = [len(one.text_lines) for one in tried if isinstance(one, Sample)]
            if len(lines) >= _ENOUGH_PAGES and sum(lines) >= _ENOUGH_LINES:
                break
        return tried

    def _measure(self, found: Sequence[Sample | Missing]) -> list[Lines]:
        samples = [one for one in found if isinstance(one, Sample)]
        self._lines.update({one: measure_lines(one) for one in samples if one not in self._lines})
        return [self._lines[one] for one in samples]


def _describe(samples: Iterable[Sample]) -> list[Description]:
    return [_METHOD.describe(one.page) for one in samples if not one.page.is_blank]


def _vectors(samples: Sequence[Sample]) -> Vectors:
    return np.array([_METHOD.summarise(one) for one in _describe(samples)], np.float32)
