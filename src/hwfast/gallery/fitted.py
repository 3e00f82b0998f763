"""Pages and their writers, fitted: all the numbers that answers are made from. It reads no file."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast.blas import one_blas_thread
from hwfast.decisions.groups import in_main_hand
from hwfast.decisions.likelihood import RatioModel
from hwfast.decisions.open_set import FEWEST_WRITERS, fit_open_set
from hwfast.lazy import choose, lazy_property
from hwfast.matching.embeddings import Embeddings, Indices, Model, Vectors, stratified_sample
from hwfast.matching.linear import LinearScore
from hwfast.matching.search import PageIndex, index_pages
from hwfast.matching.templates import TEMPLATES, WriterTemplates, fit_templates, pooling_weights
from hwfast.methods.base import Description, Method

Part: TypeAlias = Literal[
    "ranking", "open_set", "index", "ratios", "held_out", "document_context", "pile_context"
]
Pages: TypeAlias = Sequence[Description]

PAGES_A_BLOCK = 32
"""Enough to share each pass over a model. Fixed, so that no score depends on timing or jobs."""

_DOCUMENT_CONTEXT, _PILE_CONTEXT = 48, 128
_MOST_HELD_OUT_PAGES = 240


class FittedGallery:
    """The method ranks the writers. All else is judged on page embeddings, so that votes,
    correlations and margins share one calibration.

    Each question needs only some `parts`, and each part is what its `_fit_` method gives.
    """

    def __init__(self, method: Method, writers: Sequence[str] = ()) -> None:
        self.method = method
        self.writers = writers
        self.parts: dict[Part, Any] = {}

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

    def scores_and_evidence(self, pages: Pages) -> tuple[Vectors, Vectors]:
        """The method's scores, and the writer templates' evidence, which the open set judges."""
        if not (self._ranks_by_templates or self.parts["open_set"]):
            return (scores := self.scores(pages)), scores
        scores, evidence = self._templates.scores_and_evidence(self._vectors(pages))
        return scores if self._ranks_by_templates else self.scores(pages), evidence

    def evidence(self, pages: Pages) -> Vectors:
        return self.scores_and_evidence(pages)[1]

    def linear_score(self, vector: Vectors, writer: str) -> LinearScore | None:
        """An embedding's score for a writer; None if the method has a classifier of its own."""
        if not self._ranks_by_templates:
            return None
        return self._templates.linear_score(vector, self.writer_numbers[writer])

    def in_main_hand(self, document: Pages) -> NDArray[np.bool_]:
        return in_main_hand(self.method.embeddings(document), self.parts.get("document_context"))

    def pooling_weights(self, pages: Pages) -> Vectors:
        """The row that turns the scores of pages by one hand into one row of scores."""
        if len(pages) == 1:
            return np.ones((1, 1), np.float32)
        return pooling_weights(self.method.embeddings(pages).load())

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
        return WriterTemplates(ranking if TEMPLATES in ranking else self.parts["open_set"])

    @lazy_property
    def _index(self) -> PageIndex:
        return PageIndex(self.parts["index"])

    def _fit_ranking(self, pages: Pages, writers: Indices) -> Model:
        return self.method.fit(*_labelled(pages, writers)) if writers.max() >= 0 else {}

    def _fit_open_set(self, pages: Pages, writers: Indices) -> Model:
        """Empty for too few writers. It has templates, unless the ranking has fitted them."""
        if writers.max() + 1 < FEWEST_WRITERS:
            return {}
        pages, writers = _labelled(pages, writers)
        known = self.method.embeddings(pages)
        templates = {} if TEMPLATES in self.parts["ranking"] else fit_templates(known, writers)
        return templates | fit_open_set(known, writers, templates or self.parts["ranking"])

    def _fit_index(self, pages: Pages, writers: Indices) -> Model:
        return index_pages(self.method.embeddings(pages))

    def _fit_ratios(self, pages: Pages, writers: Indices) -> RatioModel:
        return RatioModel(self.method.embeddings(pages), writers)

    def _fit_document_context(self, pages: Pages, writers: Indices) -> Embeddings:
        return self.method.embeddings(pages).sample(_DOCUMENT_CONTEXT)

    def _fit_pile_context(self, pages: Pages, writers: Indices) -> Embeddings:
        return self.method.embeddings(pages).sample(_PILE_CONTEXT)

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
