"""How embeddings are compared: from the gallery's centre, and whitened.

Whitening plays down the ways in which one page varies within itself, and in which many hands vary
together, so that what sets one hand apart decides. Its constants were tuned on every second writer
of IAM and of the Arabic set.
"""

import numpy as np

from hwfast.matching.embeddings import Embeddings, Indices, Model, Vectors, dot_rows
from hwfast.matching.linkage import link
from hwfast.matching.projection import principal_axes

MOST_FITTED_PAGES = 768
_MOST_VARIATIONS = 1280
# Whitening this mild suits comparing page with page; more would part the pages of one writer.
_MILD_RIDGE = 0.4
# With few hands it must be milder still, or it would remove the very axes that part them.
_RIDGE_OF_ONE_HAND = 2
_CENTRE_ERROR_IN_DRIFTS = 1.3


class Whitening:
    """The inner product a S^-1 b, where S is the scatter of some pages plus a ridge.

    Each writer counts once in the scatter, however many pages they have. `ridge` is a multiple of
    a writer's mean squared distance from the centre: the smaller, the harder the whitening.
    """

    def __init__(self, pages: Embeddings, writers: Indices, ridge: float) -> None:
        _, groups = np.unique(writers, return_inverse=True)
        members = (groups == np.arange(groups.max() + 1)[:, None]).astype(np.float32)
        means = members / members.sum(axis=1, keepdims=True) @ pages.vectors
        # One hand cannot show what is ordinary, and would vanish if it were its own centre.
        self.centre: Vectors = means.mean(axis=0) * np.float32(len(means) > 1)
        self.writer_means: Vectors = means - self.centre
        has_company = np.bincount(groups)[groups] > 1
        deviations = (pages.vectors - means[groups])[has_company]
        variations = np.concatenate([deviations, *pages.differences.swapaxes(0, 1)])
        self._scatter = np.concatenate([self.writer_means, variations[:_MOST_VARIATIONS]])

        # There are fewer rows than columns, so S is inverted through the rows' Gram matrix.
        gram = (self._scatter @ self._scatter.T).astype(np.float64)
        spread = max(gram.diagonal()[: len(means)].mean(), gram.diagonal().mean(), 1e-9)
        self._ridge = np.float32(ridge * spread)
        gram[np.diag_indices_from(gram)] += self._ridge
        self._inverse = np.linalg.inv(gram).astype(np.float32)

    def filters(self, centred: Vectors) -> Vectors:
        """S^-1 times each row: its plain dot product with another row is their inner product."""
        filters: Vectors = centred - (centred @ self._scatter.T) @ self._inverse @ self._scatter
        return filters / self._ridge

    def squared_lengths(self, centred: Vectors) -> Vectors:
        return np.maximum(dot_rows(self.filters(centred), centred), np.float32(1e-9))

    def projection(self, centred: Vectors) -> Model:
        """A few hundred axes that keep the inner products with these rows, in a storable form."""
        return {"centre": self.centre} | principal_axes(self.filters(centred), centred)


def whiten_unlabelled(sample: Embeddings) -> tuple[Whitening, float]:
    """Fit a whitening with no writers given, in which no hand counts more for having many pages.

    Also gives the squared length by which its centre may be off: the centre of a few hands is one
    of their own making, and from it even the pages of one writer would point apart.
    """
    centred = sample.vectors - sample.vectors.mean(axis=0)
    squares, noise = dot_rows(centred, centred), sample.noise()
    distances = squares[:, None] + squares - 2 * centred @ centred.T
    # Pages stand in for one writer's if noise and drift account for the distance between them.
    rough_groups = link(-distances / (noise[:, None] + noise + sample.drift + 1e-9), -1)
    count = int(rough_groups.max()) + 1

    # The halves' difference stays out of the fit, so that it can measure noise afterwards.
    fitted = Embeddings(sample.vectors, sample.differences[:, 1:])
    whitening = Whitening(fitted, rough_groups, _MILD_RIDGE + _RIDGE_OF_ONE_HAND / count)
    halves = sample.differences[:, 0]
    gain = whitening.squared_lengths(halves).sum() / max(dot_rows(halves, halves).sum(), 1e-9)
    return whitening, float(_CENTRE_ERROR_IN_DRIFTS * sample.drift * gain / count)
