"""Scores embeddings against enrolled writers, with one template for each.

A template is the mean direction of a writer's pages on the discriminant axes.
"""

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.matching.discriminant import fit_discriminant
from hwfast.matching.embeddings import (
    Embeddings,
    Indices,
    LazyEmbeddings,
    Model,
    Vectors,
    dot_rows,
    unit,
)
from hwfast.matching.linear import LinearScore, linear_template_score
from hwfast.matching.projection import Projection

TEMPLATES = "whitened_templates"
"""The array by which a model is known to hold templates."""


@one_blas_thread
def fit_templates(pages: LazyEmbeddings, writers: Indices, axes: Model | None = None) -> Model:
    """Fit the discriminant axes, unless they are given, and pass once more over all pages."""
    axes = axes or fit_discriminant(pages, writers)
    project = Projection(axes)
    sums = np.zeros((writers.max() + 1, len(project.axes)), np.float32)
    for vectors, own in pages.by_writer(writers):
        np.add.at(sums, own, project(vectors))
    # Z-norm: other hands' scores scatter as the length of the filter that a template amounts to.
    # Without it, writers with few pages would lose to those with many.
    templates = unit(sums)
    lengths = np.sqrt(dot_rows(templates @ (project.axes @ project.axes.T), templates) + 1e-12)
    factors = np.minimum(np.quantile(lengths, 0.1) / lengths, 1, dtype=np.float32)
    return axes | {TEMPLATES: templates * factors[:, None]}


class WriterTemplates:
    """What `fit_templates` gave, ready to score."""

    def __init__(self, model: Model) -> None:
        self._project = Projection(model)
        self._templates = model[TEMPLATES]

    @one_blas_thread
    def score(self, vectors: Vectors) -> Vectors:
        """Give the cosine between each page and each writer, times that writer's Z-norm factor."""
        scores: Vectors = self._project(vectors) @ self._templates.T
        return scores

    def linear_score(self, vector: Vectors, writer: int) -> LinearScore:
        return linear_template_score(self._project, self._templates[writer], vector)


def pooling_weights(pages: Embeddings) -> Vectors:
    """Each page's say among pages by one hand, as a row: the inverse of its noise."""
    weights = 1 / np.maximum(pages.noise(), 1e-9)
    # A page too short to show its noise must not outweigh the rest.
    weights = np.minimum(weights, 2 * np.median(weights))[None]
    shares: Vectors = weights / weights.sum()
    return shares
