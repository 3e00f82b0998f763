"""Finds the pages of a gallery that are most like a query."""

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.matching.embeddings import Indices, LazyEmbeddings, Model, Vectors
from hwfast.matching.whitening import MOST_FITTED_PAGES, Projection, whiten_unlabelled


@one_blas_thread
def index_pages(pages: LazyEmbeddings) -> Model:
    """Give each page a few hundred coordinates. Writers' names play no part."""
    sample = pages.sample(MOST_FITTED_PAGES)
    whitening, _ = whiten_unlabelled(sample)
    index = whitening.projection(sample.vectors - whitening.centre)
    project = Projection(index)
    places = [project(block).astype(np.float16) for block in pages.blocks()]
    return index | {"pages": np.concatenate(places)}


class PageIndex:
    """What `index_pages` gave, ready to search."""

    def __init__(self, index: Model) -> None:
        self._project = Projection(index)
        self._pages = index["pages"].astype(np.float32)

    @one_blas_thread
    def similarities(self, vectors: Vectors) -> Vectors:
        """For each query, its cosine with each page."""
        cosines: Vectors = self._project(vectors) @ self._pages.T
        return cosines


def best_first(scores: Vectors, top: int) -> Indices:
    """The indices of the highest scores; of equal ones, the earliest."""
    cut = np.partition(scores, -top)[-top] if top < len(scores) else -np.inf
    leaders = np.flatnonzero(scores >= cut)
    return leaders[np.argsort(-scores[leaders], kind="stable")[:top]]
