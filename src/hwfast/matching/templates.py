"""Scores embeddings against enrolled writers, with one template for each.

A template is the mean direction of a writer's whitened pages. Under hard whitening it answers to
that writer's pages and all but ignores the other enrolled hands: it is a least-squares classifier
of one against the rest.
"""

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.matching.embeddings import (
    Embeddings,
    Indices,
    LazyEmbeddings,
    Model,
    Vectors,
    stratified_sample,
    unit,
)
from hwfast.matching.whitening import MOST_FITTED_PAGES, Projection, Whitening

TEMPLATES = "whitened_templates"
"""The array by which a model is known to hold templates."""

_RIDGE = 0.04


@one_blas_thread
def fit_templates(
    pages: LazyEmbeddings, writers: Indices, sample: tuple[Embeddings, Indices] | None = None
) -> Model:
    """Fit the whitening on a bounded sample and its writers, then pass once over all pages."""
    if sample is None:
        chosen = stratified_sample(writers, MOST_FITTED_PAGES)
        sample = pages[chosen].load(), writers[chosen]
    whitening = Whitening(*sample, _RIDGE)
    model = whitening.projection(whitening.writer_means)
    project = Projection(model)
    sums = np.zeros((writers.max() + 1, len(model["axes"])), np.float32)
    done = 0
    for block in pages.blocks():
        np.add.at(sums, writers[done : done + len(block)], project(block))
        done += len(block)
    return model | {TEMPLATES: unit(sums)}


class WriterTemplates:
    """What `fit_templates` gave, ready to score."""

    def __init__(self, model: Model) -> None:
        self._project = Projection(model)
        self._templates = model[TEMPLATES]

    @one_blas_thread
    def score(self, vectors: Vectors) -> Vectors:
        """Give the cosine between each page and each writer, on the axes that the writers span."""
        scores: Vectors = self._project(vectors) @ self._templates.T
        return scores


def pooling_weights(pages: Embeddings) -> Vectors:
    """Each page's say among pages by one hand, as a row: the inverse of its noise."""
    weights = 1 / np.maximum(pages.noise(), 1e-9)
    # A page too short to show its noise must not outweigh the rest.
    weights = np.minimum(weights, 2 * np.median(weights))[None]
    shares: Vectors = weights / weights.sum()
    return shares
