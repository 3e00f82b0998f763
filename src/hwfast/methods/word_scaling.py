"""Weighs the features of words, so that the distance between words says something of writers."""

import numpy as np
from numpy.typing import NDArray

from hwfast.methods.base import Model

_LEAST_SPREAD = 0.1
"""A feature that hardly varied among the known words is not blown up to the size of the others."""

_PEN_VARIANCE = 50
"""How much a change of pen is reckoned to move a word, in variances of the pen's width."""

_TELLING_VARIANCE = 0.03
"""An axis counts half if writers differ on it by this share of the variance within a writer."""


def fit_scaling(
    kind: str, words: NDArray[np.float32], writers: NDArray[np.intp], pen: int | None
) -> Model:
    """Find `centre` and `axes` for `(words - centre) @ axes`.

    `writers` ascend. `pen` is the column that holds the width of the pen, if one does.
    """
    centre = words.mean(axis=0, dtype=np.float64)
    centred = words - centre
    spread = centred.std(axis=0)
    if kind == "none":
        axes = np.eye(len(centre))
    elif kind == "standard":
        axes = np.diag(1 / np.where(spread > 1e-6, spread, 1))
    else:
        spread = np.maximum(spread, _LEAST_SPREAD)
        axes = _discriminant_axes(centred / spread, writers, pen) / spread[:, None]
    return {"centre": centre.astype(np.float32), "axes": axes.astype(np.float32)}


def _discriminant_axes(
    words: NDArray[np.float64], writers: NDArray[np.intp], pen: int | None
) -> NDArray[np.float64]:
    """Whiten how one writer's words vary, then weigh each axis by how much writers differ on it."""
    count, width = words.shape
    sizes = np.bincount(writers)
    means = np.add.reduceat(words, np.cumsum(sizes) - sizes) / sizes[:, None]
    residuals = words - means[writers]
    # With few words the features' correlations are mostly chance, and are trusted less.
    within = residuals.T @ residuals / count + (0.05 + width / count) * np.eye(width)
    if pen is not None:
        # Known pages mostly share one pen a writer, which would else pass for the hand.
        # Among few writers all that differs follows the pen by chance, so they have less say.
        varied = residuals + len(means) / (len(means) + 20) * means[writers]
        with_pen = varied.T @ varied[:, pen] / count / max(varied[:, pen].std(), _LEAST_SPREAD)
        within += _PEN_VARIANCE * np.outer(with_pen, with_pen)
    variances, axes = np.linalg.eigh(within)
    whitening = axes / np.sqrt(variances)
    means = means @ whitening
    between, axes = np.linalg.eigh(means.T @ means / len(means))
    # A few writers span few of the ways in which hands differ: the others keep some weight.
    between += 0.5 / len(means)
    weights = np.sqrt(between / (between + _TELLING_VARIANCE))
    weighed: NDArray[np.float64] = whitening @ (axes * weights) @ axes.T
    return weighed


def squared_distances(a: NDArray[np.float32], b: NDArray[np.float32]) -> NDArray[np.float32]:
    """Give the squared distance from each row of `a` to each of `b`."""
    table: NDArray[np.float32] = -2 * a @ b.T
    table += np.einsum("ij,ij->i", a, a)[:, None]
    table += np.einsum("ij,ij->i", b, b)
    return np.maximum(table, 0, out=table)
