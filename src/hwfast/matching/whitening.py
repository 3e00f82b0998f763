"""How page summaries are compared: from the gallery's centre, and whitened.

Whitening plays down the ways in which one page varies within itself, and in which many hands vary
together, so that what sets one hand apart decides.
"""

import numpy as np

from hwfast.matching.embeddings import Indices, Pages, Vectors
from hwfast.methods.base import Model

MOST_AXES = 384
MOST_FITTED_PAGES = 768
# Whitening this mild suits comparing page with page; more would part the pages of one writer.
MILD_RIDGE = 0.4
_MOST_VARIATIONS = 1280


def group_means(vectors: Vectors, groups: Indices) -> Vectors:
    """Average the rows of each group. Groups count from 0 with no gaps."""
    members = (groups == np.arange(groups.max() + 1)[:, None]).astype(np.float32)
    means: Vectors = members / members.sum(axis=1, keepdims=True) @ vectors
    return means


def unit(vectors: Vectors) -> Vectors:
    units: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return units


def best_first(scores: Vectors, top: int) -> Indices:
    """The indices of the highest scores; of equal ones, the earliest."""
    cut = np.partition(scores, -top)[-top] if top < len(scores) else -np.inf
    leaders = np.flatnonzero(scores >= cut)
    return leaders[np.argsort(-scores[leaders], kind="stable")[:top]]


def dot_rows(a: Vectors, b: Vectors) -> Vectors:
    dots: Vectors = np.einsum("ij,ij->i", a, b)
    return dots


class Space:
    """The inner product a S^-1 b, where S is the scatter of some pages plus a ridge.

    Each writer counts once in the scatter, however many pages they have. `ridge` is a multiple of
    a writer's mean squared distance from the centre: the smaller, the harder the whitening.
    """

    def __init__(self, pages: Pages, writers: Indices, ridge: float) -> None:
        _, groups = np.unique(writers, return_inverse=True)
        means = group_means(pages.summaries, groups)
        # One hand cannot show what is ordinary, and would vanish if it were its own centre.
        self.centre: Vectors = means.mean(axis=0) * np.float32(len(means) > 1)
        self.hands: Vectors = means - self.centre
        has_company = np.bincount(groups)[groups] > 1
        deviations = (pages.summaries - means[groups])[has_company]
        variations = np.concatenate([deviations, *pages.contrasts.swapaxes(0, 1)])
        self._scatter = np.concatenate([self.hands, variations[:_MOST_VARIATIONS]])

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
        filters = self.filters(centred)
        strengths, mixes = np.linalg.eigh((filters @ centred.T).astype(np.float64))
        kept = np.flatnonzero(strengths > max(1e-4 * strengths[-1], 1e-9))[-MOST_AXES:]
        axes = (mixes[:, kept] / np.sqrt(strengths[kept])).T.astype(np.float32) @ filters
        steps = np.abs(axes).max(axis=1, initial=1e-12) / np.float32(127)
        rounded = np.rint(axes / steps[:, None]).astype(np.int8)
        scatter = np.array(max(np.square(centred).sum(), 1e-9), np.float32)
        return {"centre": self.centre, "axes": rounded, "steps": steps, "scatter": scatter}


class Projection:
    """Gives summaries coordinates on stored axes, scaled so that their dot products are cosines."""

    def __init__(self, arrays: Model) -> None:
        self._centre = arrays["centre"]
        self._axes = arrays["axes"] * arrays["steps"][:, None]
        self._scatter = arrays["scatter"]

    def __call__(self, summaries: Vectors) -> Vectors:
        centred = summaries - self._centre
        places = centred @ self._axes.T
        # Two writers span one axis, on which every cosine would be 1 or -1. Counting a page's
        # whole distance from the centre as one more axis keeps small galleries modest.
        squares = dot_rows(places, places) + dot_rows(centred, centred) / self._scatter
        scaled: Vectors = places / np.sqrt(np.maximum(squares, 1e-24))[:, None]
        return scaled
