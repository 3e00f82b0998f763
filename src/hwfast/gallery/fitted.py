"""Pages and their writers, fitted: all the numbers that answers are made from. It reads no file."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast.blas import one_blas_thread
from hwfast.decisions.evidence import Calibration, weigh
from hwfast.decisions.groups import hands_among
from hwfast.decisions.likelihood import pair_score
from hwfast.decisions.open_set import FEWEST_WRITERS, with_own_bar
from hwfast.decisions.writings import (
    MOST_POOLED,
    Floats,
    Writing,
    medoid,
    pool,
    weights_of,
    writings_of,
)
from hwfast.gallery.enrolled import EnrolledHands, PagesOf
from hwfast.lazy import choose, in_blocks, lazy_property
from hwfast.matching.embeddings import Indices, Model, Vectors, at_intervals, stratified_sample
from hwfast.matching.linear import LinearScore
from hwfast.matching.search import PageIndex, index_pages
from hwfast.matching.templates import TEMPLATES, WriterTemplates, fit_templates
from hwfast.methods.base import Description, Method

Part: TypeAlias = Literal["ranking", "templates", "index", "held_out", "pair_scores"]
Pages: TypeAlias = Sequence[Description]

WEIGHING: tuple[Part, ...] = ("ranking", "templates")
"""The parts that evidence needs."""

PAGES_A_BLOCK = 32
"""Enough to share each pass over a model. Fixed, so that no score depends on timing or jobs."""

_MOST_HELD_OUT_PAGES = 240
_MOST_PAIRED_PAGES = 120
_MOST_STRANGERS = 96
# The log odds under which a page is not in the hand of its document.
_ODD_PAGE = -1


class FittedGallery:
    """The method ranks the writers. Evidence is weighed on page embeddings, whatever the
    method's own classifier makes of them.

    Each question needs only some `parts`, and each part is what its `_fit_` method gives.
    """

    def __init__(
        self, method: Method, writers: Sequence[str] = (), pages_of: PagesOf | None = None
    ) -> None:
        self.method = method
        self.writers = writers
        self.parts: dict[Part, Any] = {}
        self._pages_of = pages_of

    @one_blas_thread
    def fit(self, parts: Iterable[Part], pages: Pages, writers: Indices) -> None:
        """Fit the parts that it lacks. Writers count from 0 with no gaps; -1 marks no writer."""
        for part in parts:
            if part not in self.parts:
                self.parts.setdefault(part, getattr(self, f"_fit_{part}")(pages, writers))

    @one_blas_thread
    def scores(self, pages: Pages) -> Vectors:
        """The method's score of each page (row) for each writer (column)."""
        if self._ranks_by_templates:
            return self._templates.score(self._vectors(pages))
        return np.asarray(self.method.score(self.parts["ranking"], pages), np.float32)

    def scores_and_nearness(self, pages: Pages) -> tuple[Vectors, Vectors]:
        """The method's scores, and the templates', by which rivals are chosen."""
        scores = self.scores(pages)
        return scores, scores if self._ranks_by_templates else self.nearness(pages)

    def nearness(self, pages: Pages) -> Vectors:
        if not self.writers:
            return np.empty((len(pages), 0), np.float32)
        return self._templates.score(self._vectors(pages))

    def writings(self, pages: Pages) -> list[Writing]:
        return writings_of(self.method.embeddings(pages))

    @lazy_property
    def enrolled(self) -> EnrolledHands:
        return EnrolledHands(self.method, self._pages_of or (lambda _: ()))

    def linear_score(self, vector: Vectors, writer: str) -> LinearScore | None:
        """An embedding's score for a writer; None if the method has a classifier of its own."""
        if not self._ranks_by_templates:
            return None
        return self._templates.linear_score(vector, self.writer_numbers[writer])

    @lazy_property
    def calibration(self) -> Calibration:
        """The method's. One of unknown scale takes its bar from the gallery's own writers."""
        calibration, count = self.method.calibration, len(self.writers)
        if calibration.absolute or count < FEWEST_WRITERS or self._pages_of is None:
            return calibration
        cases = []
        for writer in at_intervals(count, _MOST_STRANGERS).tolist():
            if page := self._pages_of(writer)[:1]:
                others = self.enrolled.nearest(self.nearness(page)[0], [writer])
                cases.append([*self.writings(page), *others.values()])
        return (
            with_own_bar(calibration, weigh(calibration, cases).log_odds) if cases else calibration
        )

    def in_main_hand(self, document: Pages) -> NDArray[np.bool_]:
        """Which of a document's pages are in the hand that has most of them, or else the first."""
        if len(document) == 1:
            return np.ones(1, np.bool_)
        calibration, sampled = self.method.calibration, at_intervals(len(document), MOST_POOLED)
        sample = self.writings(choose(document, sampled))
        main = hands_among(calibration, sample)[0]
        central = main[medoid([sample[n] for n in main])]
        near_central = self.nearness([document[sampled[central]]])
        odds = []
        for pages in in_blocks(document, PAGES_A_BLOCK):
            rows = zip(self.writings(pages), self.nearness(pages) + near_central, strict=True)
            cases = [[p, sample[central], *self.enrolled.nearest(row).values()] for p, row in rows]
            odds.append(weigh(calibration, cases).log_odds)
        is_main: NDArray[np.bool_] = np.concatenate(odds) > _ODD_PAGE
        is_main[sampled[central]] = True
        return is_main

    def pooling_weights(self, pages: Pages) -> Floats:
        """Those that turn the scores of pages by one hand into one row of scores."""
        return np.ones(1, np.float32) if len(pages) == 1 else weights_of(self.writings(pages))

    def pair(self, first: Pages, second: Pages) -> list[Writing]:
        """Each side pooled, and then the enrolled hands that are nearest to both."""
        sides = [self.writings(side) for side in (first, second)]
        nearness = weights_of(sides[0]) @ self.nearness(first)
        nearness += weights_of(sides[1]) @ self.nearness(second)
        return [*map(pool, sides), *self.enrolled.nearest(nearness).values()]

    def similarities(self, pages: Pages) -> Vectors:
        """The cosine of each page (row) with each fitted page (column)."""
        return self._index.similarities(self._vectors(pages))

    def whitened_similarities(self, pages: Pages) -> Vectors:
        """Like template scores, they are low for writing that is unlike all fitted pages."""
        return self._index.whitened_similarities(self._vectors(pages))

    def search_vectors(self, pages: Pages) -> Vectors:
        """A unit vector for each page, whose dot products are the `similarities`."""
        return self._index.embed(self._vectors(pages))

    @lazy_property
    def writer_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.writers)}

    @property
    def _ranks_by_templates(self) -> bool:
        return type(self.method).score is Method.score

    def _vectors(self, pages: Pages) -> Vectors:
        return self.method.embeddings(pages).vectors()

    @lazy_property
    def _templates(self) -> WriterTemplates:
        ranking = self.parts["ranking"]
        return WriterTemplates(ranking if TEMPLATES in ranking else self.parts["templates"])

    @lazy_property
    def _index(self) -> PageIndex:
        return PageIndex(self.parts["index"])

    def _fit_ranking(self, pages: Pages, writers: Indices) -> Model:
        return self.method.fit(*_labelled(pages, writers)) if writers.max() >= 0 else {}

    def _fit_templates(self, pages: Pages, writers: Indices) -> Model:
        """Empty if the ranking has fitted them."""
        if TEMPLATES in self.parts["ranking"] or writers.max() < 0:
            return {}
        pages, writers = _labelled(pages, writers)
        return fit_templates(self.method.embeddings(pages), writers)

    def _fit_index(self, pages: Pages, writers: Indices) -> Model:
        return index_pages(self.method.embeddings(pages))

    def _fit_pair_scores(self, pages: Pages, writers: Indices) -> tuple[Vectors, Vectors]:
        """`pair_score` for pages by one writer and by two, with those writers left out."""
        few = np.flatnonzero((writers >= 0) & (writers < _MOST_PAIRED_PAGES // 2))
        few = few[stratified_sample(writers[few], _MOST_PAIRED_PAGES)]
        few = few[np.argsort(writers[few], kind="stable")]
        pages, writers = list(choose(pages, few)), writers[few]
        each, nearness = self.writings(pages), self.nearness(pages)
        found: tuple[list[float], list[float]] = [], []
        for step in 1, len(few) // 3, len(few) // 2:
            for first in range(len(few) - step):
                pair = [first, first + step]
                rivals = self.enrolled.nearest(nearness[pair].sum(axis=0), writers[pair].tolist())
                score = pair_score([each[first], each[first + step], *rivals.values()])
                found[len(set(writers[pair])) - 1].append(score)
        return np.array(found[0], np.float32), np.array(found[1], np.float32)

    def _fit_held_out(self, pages: Pages, writers: Indices) -> tuple[Vectors, Vectors]:
        """Scores for a page's own writer and for others, from a fit without that page.

        Where few writers have several pages, it fits on one half of each and scores the other.
        """
        few = np.flatnonzero((writers >= 0) & (writers < _MOST_HELD_OUT_PAGES // 2))
        few = few[stratified_sample(writers[few], _MOST_HELD_OUT_PAGES)]
        pages, writers = list(choose(pages, few)), writers[few]
        _, firsts, counts = np.unique(writers, return_index=True, return_counts=True)
        out = firsts[counts > 1]
        if len(out) < FEWEST_WRITERS:
            pairs = list(map(self.method.halves, pages))
            if all(np.array_equal(*pair) for pair in pairs):
                return np.empty(0, np.float32), np.empty(0, np.float32)
            pages, writers = [half for pair in pairs for half in pair], writers.repeat(2)
            out = np.arange(1, len(pages), 2)
        kept = np.delete(np.arange(len(pages)), out)
        model = self.method.fit(choose(pages, kept), writers[kept])
        scores = self.method.score(model, choose(pages, out))
        is_own = writers[out][:, None] == np.arange(scores.shape[1])
        return scores[is_own], scores[~is_own]


def _labelled(pages: Pages, writers: Indices) -> tuple[Pages, Indices]:
    return choose(pages, np.flatnonzero(writers >= 0)), writers[writers >= 0]
