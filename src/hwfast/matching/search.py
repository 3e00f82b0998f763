"""Finds the pages of a gallery that are most like a query."""

import numpy as np
from numpy.typing import NDArray

from hwfast.blas import one_blas_thread
from hwfast.matching.embeddings import Indices, LazyEmbeddings, Model, Vectors, dot_rows, unit
from hwfast.matching.projection import Projection
from hwfast.matching.whitening import MOST_FITTED_PAGES, whiten_unlabelled

# The fewer axes a gallery spans, the more rests on the sketch, and the more room there is for it.
_AXES_WITH_SKETCH, _FEWEST_SKETCH_AXES = 416, 32


@one_blas_thread
def index_pages(pages: LazyEmbeddings) -> Model:
    """Give each page a unit vector of a few hundred coordinates. Writers' names play no part."""
    space = fit_search_space(pages)
    place = SearchSpace(space)
    return space | {"pages": np.concatenate([place.rounded(block) for block in pages.in_batches()])}


@one_blas_thread
def fit_search_space(pages: LazyEmbeddings) -> Model:
    """The arrays of a `SearchSpace`, from a bounded sample."""
    sample = pages.sample(MOST_FITTED_PAGES)
    whitening, _ = whiten_unlabelled(sample)
    space = whitening.projection(sample.vectors - whitening.centre)
    spanned = Projection(space)(sample.vectors[:1]).shape[1]
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.int8), sample.vectors.shape[1])
    return space | {
        "sketch_centre": sample.vectors.mean(axis=0),
        "sketch_signs": signs,
        "sketch_axes": np.array(max(_AXES_WITH_SKETCH - spanned, _FEWEST_SKETCH_AXES)),
    }


class SearchSpace:
    """Gives embeddings unit vectors, whose dot products are similarities.

    A `Projection` is shorter than 1 by as much as its few axes cannot vouch for. Stretching it
    would make every score in a gallery of two pages 1 or -1. The missing length goes instead along
    a count sketch of the embedding, on which unrelated pages are nearly at right angles.
    """

    def __init__(self, space: Model) -> None:
        self.project = Projection(space)
        self._centre, self._signs = space["sketch_centre"], space["sketch_signs"]
        self._axes = int(space["sketch_axes"])

    @one_blas_thread
    def __call__(self, vectors: Vectors) -> Vectors:
        return unit(self.rounded(vectors).astype(np.float32))

    def rounded(self, vectors: Vectors) -> NDArray[np.float16]:
        """As an index stores them. Queries are rounded alike, so a page scores 1 with itself."""
        places = self.project(vectors)
        missing = np.sqrt(np.maximum(1 - dot_rows(places, places), 0))
        return np.hstack([places, missing[:, None] * self._sketch(vectors)]).astype(np.float16)

    def _sketch(self, vectors: Vectors) -> Vectors:
        signed = (vectors - self._centre) * self._signs
        padded = np.pad(signed, [(0, 0), (0, -signed.shape[1] % self._axes)])
        sketch = padded.reshape(len(vectors), -1, self._axes).sum(axis=1)
        sketch[~sketch.any(axis=1), 0] = 1  # a gallery's only page is its centre
        return unit(sketch)


class PageIndex:
    """What `index_pages` gave, ready to search."""

    def __init__(self, index: Model) -> None:
        self.embed = SearchSpace(index)
        self._pages = index["pages"].astype(np.float32)
        self._pages /= np.sqrt(dot_rows(self._pages, self._pages))[:, None]

    @one_blas_thread
    def similarities(self, vectors: Vectors) -> Vectors:
        """For each query, its cosine with each page."""
        cosines: Vectors = self.embed(vectors) @ self._pages.T
        return cosines

    @one_blas_thread
    def whitened_similarities(self, vectors: Vectors) -> Vectors:
        """The part of `similarities` that lies on the whitened axes, without the sketch."""
        places = self.embed.project(vectors)
        part: Vectors = places @ self._pages[:, : places.shape[1]].T
        return part


def best_first(scores: Vectors, top: int) -> Indices:
    """The indices of the highest scores; of equal ones, the earliest."""
    cut = np.partition(scores, -top)[-top] if top < len(scores) else -np.inf
    leaders = np.flatnonzero(scores >= cut)
    return leaders[np.argsort(-scores[leaders], kind="stable")[:top]]
