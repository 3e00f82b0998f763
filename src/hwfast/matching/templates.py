"""Scores embeddings against enrolled writers, with one template for each.

A template is the mean direction of a writer's pages on the discriminant axes.
"""

import numpy as np

from hwfast.blas import one_blas_thread
from hwfast.matching.discriminant import fit_discriminant
from hwfast.matching.embeddings import (
    Indices,
    LazyEmbeddings,
    Model,
    Vectors,
    dot_rows,
    sums_by_group,
    unit,
)
from hwfast.matching.linear import LinearScore, linear_template_score
from hwfast.matching.projection import Projection

TEMPLATES = "whitened_templates"
"""The array by which a model is known to hold templates."""

# Powers by which a writer who lies far from the centre draws other hands' short queries, and by
# which the noise in a mean of few pages lowers the writer's own scores. Tuned on every second
# writer of IAM, KHATT, AHAWP and CEDAR's "and".
_PULL_OF_DISTANCE, _ATTENUATION = 0.3, 0.3


@one_blas_thread
def fit_templates(pages: LazyEmbeddings, writers: Indices) -> Model:
    """Fit the discriminant axes, and pass once more over all pages."""
    axes = fit_discriminant(pages, writers)
    project = Projection(axes)
    sums = np.zeros((writers.max() + 1, len(project.axes)), np.float32)
    distances = np.zeros(len(sums), np.float32)
    for vectors, own in pages.by_writer(writers):
        present, groups = np.unique(own, return_inverse=True)
        sums[present] += sums_by_group(project.standardise(vectors), groups) @ project.axes.T
        np.add.at(distances, own, np.linalg.norm(vectors - project.standardise.centre, axis=1))
    counts = np.bincount(writers)
    distances /= counts
    directions = unit(sums)
    return axes | {TEMPLATES: directions * _z_norm(directions, project, distances, counts)[:, None]}


def _z_norm(
    templates: Vectors, project: Projection, distances: Vectors, counts: Indices
) -> Vectors:
    """A factor for each writer that evens out their scores, as a Z-norm does.

    Factors stop at 1, which a tenth of the writers reach, so that no odd writer sets the scale.
    """
    # Noise that the scatter has not seen moves a score as the template's length among the
    # embeddings. Once the pages are half as many as the values, it has seen nearly all.
    unseen = max(1 - 2 * counts.sum() / project.axes.shape[1], 0)
    squares = dot_rows(templates @ (project.axes @ project.axes.T), templates)
    spreads = ((squares + 1e-12) ** 0.5 * (distances + 1e-12) ** _PULL_OF_DISTANCE) ** unseen
    spreads /= (1 + 1 / counts) ** _ATTENUATION
    factors: Vectors = np.minimum(np.quantile(spreads, 0.1) / spreads, 1).astype(np.float32)
    return factors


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
