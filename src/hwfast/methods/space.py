"""The space in which page summaries are compared: centred on the gallery, and whitened.

Whitening plays down the ways in which many pages vary together, such as pen and text, so that
what sets one hand apart decides the cosine.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vectors: TypeAlias = NDArray[np.float32]

MOST_AXES = 256


def fit_space(summaries: Vectors) -> dict[str, NDArray[Any]]:
    centre = summaries.mean(axis=0) if len(summaries) > 1 else np.zeros_like(summaries[0])
    centred = summaries - centre
    variances, mixes = np.linalg.eigh((centred @ centred.T).astype(np.float64))
    keep = np.flatnonzero(variances > 1e-6 * max(variances[-1], 1e-6))[-MOST_AXES:]
    axes = (mixes[:, keep] / np.sqrt(variances[keep])).T.astype(np.float32) @ centred
    gains = 1 / np.sqrt(1 + variances[keep] / max(variances.mean(), 1e-12))
    return {"centre": centre, "axes": axes, "gains": gains.astype(np.float32)}


def whiten(space: Mapping[str, NDArray[Any]], summaries: Vectors) -> Vectors:
    centred = summaries - space["centre"]
    return unit(centred + (centred @ space["axes"].T * (space["gains"] - 1)) @ space["axes"])


def place(space: Mapping[str, NDArray[Any]], summaries: Vectors) -> Vectors:
    placed: Vectors = whiten(space, summaries) @ space["axes"].T
    return placed


def unit(vectors: Vectors) -> Vectors:
    units: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return units
