"""A gallery's pages, fitted: all that is needed to answer a query."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast.blas import one_blas_thread
from hwfast.decisions.distributions import held_out_scores
from hwfast.decisions.groups import group_pages
from hwfast.decisions.likelihood import Comparison, Population
from hwfast.decisions.open_set import (
    DEFAULT_FALSE_ACCEPT_RATE,
    FEWEST_WRITERS,
    standings,
    stranger_standings,
    threshold,
)
from hwfast.errors import GalleryError
from hwfast.lazy import lazy_property
from hwfast.matching.embeddings import Indices, Pages, Vectors, choose, spread_evenly, summarise
from hwfast.matching.search import PageIndex, index_pages
from hwfast.matching.templates import Hands, SummaryMethod, fit_hands
from hwfast.matching.whitening import (
    best_first,
)
from hwfast.methods.base import Description, Method, Model

Verdict: TypeAlias = Literal["supported", "contradicted", "inconclusive"]

# Below this, indexing pages when asked is quick, and the index would outweigh the pages.
_FEWEST_PAGES_FOR_A_STORED_INDEX = 1000
# A claimed writer who stands no higher is just one of the crowd...
_ORDINARY_STANDING = 2.5
# ...which counts against the claim if the page has a fifth of the gallery's usual writing or more.
_MOST_NOISE_TO_CONTRADICT = 5
# A page is odd only if it is clearly unlike the rest, not merely short of joining their group.
_SAME_DOCUMENT = 0.35
_PAGES_FOR_CONTEXT = 48


@dataclass(frozen=True)
class Ranking:
    writers: Indices
    """Best first."""
    scores: Vectors
    accepted: bool
    """Whether the first writer may be named."""
    undecided: str | None = None
    """Why the gallery cannot accept or refuse anybody, in a plain sentence for the user."""


@dataclass(frozen=True)
class DocumentRanking:
    ranking: Ranking
    odd_pages: list[int]
    """Pages, by index, whose hand seems to differ from the rest."""


@dataclass(frozen=True)
class ClaimCheck:
    verdict: Verdict
    score: float
    """For the claimed writer."""
    ranking: Ranking


class Reference:
    """The method ranks the writers. Whether the first may be named is judged on page summaries.

    That way votes, correlations and margins all share one calibration, and a method that is slow
    to fit is fitted once.
    """

    def __init__(
        self,
        method: Method,
        arrays: Mapping[str, NDArray[Any]],
        descriptions: Callable[[], Sequence[Description]],
    ) -> None:
        """`arrays` and `descriptions` may be lazy: each answer reads only what it needs."""
        self.method = method
        self.arrays = arrays
        self._descriptions = descriptions

    @classmethod
    @one_blas_thread
    def fit(cls, method: Method, descriptions: Sequence[Description], writers: Indices) -> Self:
        """Fit on one page or more. Writers count from 0 with no gaps; -1 marks no writer."""
        parts = {"pages": {"writers": writers.astype(np.int32)}}
        if len(descriptions) >= _FEWEST_PAGES_FOR_A_STORED_INDEX:
            parts["index"] = index_pages(method, descriptions)
        if (writers >= 0).any():
            known, writers = (
                choose(descriptions, np.flatnonzero(writers >= 0)),
                writers[writers >= 0],
            )
            parts["hands"] = fit_hands(method, known, writers)
            if not isinstance(method, SummaryMethod):
                parts["method"] = method.fit(known, writers)
            if writers.max() + 1 >= FEWEST_WRITERS:
                noise = Pages.of(method, spread_evenly(known, _PAGES_FOR_CONTEXT)).noise()
                parts["strangers"] = {
                    "standings": stranger_standings(method, known, writers),
                    "usual_noise": np.array(np.median(noise)),
                }
        arrays = {f"{part}.{name}": one for part in parts for name, one in parts[part].items()}
        return cls(method, arrays, lambda: descriptions)

    def rank(
        self,
        descriptions: Sequence[Description],
        top: int = 5,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
    ) -> list[Ranking]:
        """Rank the writers for each page of a block, of up to a few dozen."""
        return self._rankings(*self._scores(descriptions), top, false_accept_rate)

    def rank_pooled(
        self,
        descriptions: Sequence[Description],
        top: int = 5,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
    ) -> Ranking:
        """Rank the writers for pages by one hand. Pages with more writing have more say."""
        weights = 1 / np.maximum(Pages.of(self.method, descriptions).noise(), 1e-9)
        # A page too short to show its noise must not outweigh the rest.
        weights = np.minimum(weights, 2 * np.median(weights))[None]
        scores, evidence = (weights / weights.sum() @ one for one in self._scores(descriptions))
        return self._rankings(scores, evidence, top, false_accept_rate)[0]

    def rank_document(
        self,
        descriptions: Sequence[Description],
        top: int = 5,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
    ) -> DocumentRanking:
        """Rank the writers for a document's main hand: that of most pages, or else the first."""
        groups = np.zeros(1, np.intp)
        if len(descriptions) > 1:
            groups = group_pages(self.method, descriptions, self._context, _SAME_DOCUMENT)
        is_main = groups == np.bincount(groups).argmax()
        main = choose(descriptions, np.flatnonzero(is_main))
        ranking = self.rank_pooled(main, top, false_accept_rate)
        return DocumentRanking(ranking, np.flatnonzero(~is_main).tolist())

    def check_claims(
        self,
        descriptions: Sequence[Description],
        claimed: Sequence[int],
        top: int = 5,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
    ) -> list[ClaimCheck]:
        """Check each page of a block against the writer that it claims to be by."""
        scores, evidence = self._scores(descriptions)
        is_unlike = np.zeros(len(scores), np.bool_)
        if self._strangers:
            noise = Pages.of(self.method, descriptions).noise()
            is_unlike = standings(evidence, np.array(claimed)) < _ORDINARY_STANDING
            is_unlike &= noise <= _MOST_NOISE_TO_CONTRADICT * self._strangers["usual_noise"]
        checks = []
        for page, ranking in enumerate(self._rankings(scores, evidence, top, false_accept_rate)):
            verdict: Verdict = "inconclusive"
            if ranking.writers[0] == claimed[page]:
                verdict = "supported" if ranking.accepted else verdict
            elif ranking.accepted or is_unlike[page]:
                verdict = "contradicted"
            checks.append(ClaimCheck(verdict, float(scores[page, claimed[page]]), ranking))
        return checks

    @one_blas_thread
    def nearest_pages(
        self, descriptions: Sequence[Description], top: int = 5
    ) -> tuple[Indices, Vectors]:
        """For each page of a block, the most similar fitted pages and their scores, best first."""
        return self._index.nearest(summarise(self.method, descriptions), top)

    @one_blas_thread
    def compare(self, first: Description, second: Description) -> Comparison:
        """Weigh two pages. Raises GalleryError, saying what is needed, if the gallery is small."""
        return self._population.compare(first, second)

    @one_blas_thread
    def distributions(self, against: Literal["writers", "pages"]) -> tuple[Vectors, Vectors]:
        """Samples of held-out scores for the same writer and for others. Either may be empty.

        "writers" are on the scale of `rank` and `check_claims`, "pages" on that of `compare`.
        """
        writers = self.arrays["pages.writers"].astype(np.intp)
        if writers.max() + 1 < FEWEST_WRITERS:
            return np.empty(0, np.float32), np.empty(0, np.float32)
        if against == "pages":
            return self._population.same, self._population.different
        return held_out_scores(self.method, self._descriptions(), writers)

    @one_blas_thread
    def _scores(self, descriptions: Sequence[Description]) -> tuple[Vectors, Vectors]:
        """The method's scores, and those of the summaries."""
        evidence = self._hands.score(summarise(self.method, descriptions))
        return self.method.score(self._model, descriptions) if self._model else evidence, evidence

    def _rankings(self, scores: Vectors, evidence: Vectors, top: int, rate: float) -> list[Ranking]:
        orders = [best_first(row, top) for row in scores]
        if self._strangers:
            standing = standings(evidence, np.array([order[0] for order in orders]))
            accepted, undecided = standing > threshold(self._strangers["standings"], rate), None
        else:
            accepted = np.zeros(len(scores), np.bool_)
            undecided = (
                f"the gallery is too small to tell a match from a stranger: that takes "
                f"{FEWEST_WRITERS} writers, and it has {scores.shape[1]}"
            )
        return [
            Ranking(order, row[order], bool(is_named), undecided)
            for order, row, is_named in zip(orders, scores, accepted, strict=True)
        ]

    def _part(self, part: str) -> Model:
        names = [name for name in self.arrays if name.startswith(f"{part}.")]
        return {name.partition(".")[2]: self.arrays[name] for name in names}

    @lazy_property
    def _hands(self) -> Hands:
        if not (model := self._part("hands")):
            raise GalleryError("no page in the gallery has a writer")
        return Hands(model)

    @lazy_property
    def _model(self) -> Model:
        return self._part("method")

    @lazy_property
    def _strangers(self) -> Model:
        return self._part("strangers")

    @lazy_property
    def _index(self) -> PageIndex:
        return PageIndex(self._part("index") or index_pages(self.method, self._descriptions()))

    @lazy_property
    def _population(self) -> Population:
        writers = self.arrays["pages.writers"].astype(np.intp)
        return Population(self.method, self._descriptions(), writers)

    @lazy_property
    def _context(self) -> list[Description]:
        return spread_evenly(self._descriptions(), _PAGES_FOR_CONTEXT)
