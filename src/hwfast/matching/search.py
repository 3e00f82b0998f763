"""Finds the pages of a gallery that are most like a query."""

from collections.abc import Sequence

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.decisions.groups import fit_unlabelled
from hwfast.matching.embeddings import Indices, Pages, Vectors, spread_evenly, summary_blocks
from hwfast.matching.whitening import MOST_FITTED_PAGES, Projection, best_first
from hwfast.methods.base import Description, Method, Model


@one_blas_thread
def index_pages(method: Method, descriptions: Sequence[Description]) -> Model:
    """Give each page a few hundred coordinates. Writers' names play no part."""
    sample = Pages.of(method, spread_evenly(descriptions, MOST_FITTED_PAGES))
    space, _ = fit_unlabelled(method, sample)
    index = space.projection(sample.summaries - space.centre)
    project = Projection(index)
    places = [project(block).astype(np.float16) for block in summary_blocks(method, descriptions)]
    return index | {"pages": np.concatenate(places)}


class PageIndex:
    def __init__(self, index: Model) -> None:
        self._project = Projection(index)
        self._pages = index["pages"].astype(np.float32)

    def likenesses(self, summaries: Vectors) -> Vectors:
        """For each summary, its cosine with each page."""
        likenesses: Vectors = self._project(summaries) @ self._pages.T
        return likenesses

    def nearest(self, summaries: Vectors, top: int) -> tuple[Indices, Vectors]:
        likenesses = self.likenesses(summaries)
        order = np.stack([best_first(row, top) for row in likenesses])
        return order, np.take_along_axis(likenesses, order, axis=1)
