"""Weighs the features of words, so that the distance between words says something of writers."""

import numpy as np
from numpy.typing import NDArray

from hwfast.methods.base import Model


def fit_scaling(kind: str, words: NDArray[np.float32], writers: NDArray[np.intp]) -> Model:
    """Find `centre` and `axes` for `(words - centre) @ axes`. Writers are in ascending order."""
    centre = words.mean(axis=0, dtype=np.float64)
    centred = words - centre
    spread = centred.std(axis=0)
    # A feature that never varied says nothing of how far off another value is.
    per_spread = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6)
    if kind == "none":
        axes = np.eye(len(centre))
    elif kind == "standard":
        axes = np.diag(per_spread)
    else:
        axes = per_spread[:, None] * _discriminant_axes(centred * per_spread, writers)
    return {"centre": centre.astype(np.float32), "axes": axes.astype(np.float32)}


def _discriminant_axes(
    words: NDArray[np.float64], writers: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Whiten how one writer's words vary, then weigh each axis by how much writers differ on it."""
    count, width = words.shape
    sizes = np.bincount(writers)
    means = np.add.reduceat(words, np.cumsum(sizes) - sizes) / sizes[:, None]
    residuals = words - means[writers]
    # With few words the features' correlations are mostly chance, and are trusted less.
    doubt = 0.05 + width / count
    variances, axes = np.linalg.eigh(residuals.T @ residuals / count + doubt * np.eye(width))
    whitening = axes / np.sqrt(variances)
    means = means @ whitening
    between, axes = np.linalg.eigh(means.T @ means / len(means))
    # A few writers span few of the ways in which hands differ: the others keep a little weight.
    between = between.clip(0) + 0.1 / len(means)
    weighed: NDArray[np.float64] = whitening @ axes * np.sqrt(between / (between + 1))
    return weighed[:, ::-1][:, : int(1000)]


def squared_distances(a: NDArray[np.float32], b: NDArray[np.float32]) -> NDArray[np.float32]:
    """Give the squared distance from each row of `a` to each of `b`."""
    table: NDArray[np.float32] = -2 * a @ b.T
    table += np.einsum("ij,ij->i", a, a)[:, None]
    table += np.einsum("ij,ij->i", b, b)
    return np.maximum(table, 0, out=table)
