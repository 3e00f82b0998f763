"""Kernels on tables of numbers and stacks of patches: LVQ, k-means and binary correlation."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hwfast._core import learning as _core
from hwfast._core.bitmap import Bitmap

_Stack: TypeAlias = Bitmap | NDArray[Any]


def lvq_epoch(
    samples: ArrayLike,
    labels: ArrayLike,
    prototypes: NDArray[np.float32],
    prototype_labels: ArrayLike,
    *,
    learning_rate: float,
    final_rate: float | None = None,
) -> None:
    """Run one pass of Kohonen's LVQ1 over the samples, in order, changing `prototypes` in place.

    Each sample moves its nearest prototype (the first of equals) by `rate * (sample - prototype)`:
    towards itself if their integer labels agree, away if not. `samples` is (n, d) and `prototypes`
    is float32 (m, d). With `final_rate`, the rate falls evenly to it over the pass.

    >>> prototypes = np.array([[0], [10]], np.float32)
    >>> lvq_epoch([[2], [8]], [0, 0], prototypes, [0, 1], learning_rate=0.5)
    >>> prototypes.ravel().tolist()
    [1.0, 11.0]
    """
    if not isinstance(prototypes, np.ndarray) or prototypes.dtype != np.float32:
        found = getattr(prototypes, "dtype", type(prototypes).__name__)
        raise TypeError(f"prototypes change in place and must be a float32 array, not {found}")
    if not prototypes.flags.writeable:
        raise ValueError("prototypes change in place and must not be read-only")
    last = learning_rate if final_rate is None else final_rate
    moved = _core.lvq_epoch(samples, labels, prototypes, prototype_labels, learning_rate, last)
    prototypes[...] = moved


def nearest_prototypes(
    samples: ArrayLike, prototypes: ArrayLike
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Find each sample's nearest prototype, the first of equals: (indices, squared distances).

    >>> indices, squared_distances = nearest_prototypes([[1, 0], [9, 2]], [[0, 0], [9, 0]])
    >>> indices.tolist(), squared_distances.tolist()
    ([0, 1], [1.0, 4.0])
    """
    return _core.nearest_prototypes(samples, prototypes)


def kmeans(
    samples: ArrayLike,
    k: int,
    *,
    seed: int = 0,
    start: ArrayLike | None = None,
    max_iterations: int = 300,
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Cluster (n, d) samples by Lloyd's algorithm: (k, d) centres, and each sample's nearest.

    It starts from the centres in `start`, or else from samples that greedy k-means++ draws with
    `seed`, and stops when no sample changes cluster. A cluster ends empty only if there are fewer
    than k distinct samples or the iterations run out.

    >>> centres, assignment = kmeans([[0], [2], [10], [12]], 2, seed=0)
    >>> centres[assignment].ravel().tolist()
    [1.0, 1.0, 11.0, 11.0]
    """
    return _core.kmeans(samples, k, seed, start, max_iterations)


def binary_correlation(a: ArrayLike | Bitmap, b: ArrayLike | Bitmap) -> NDArray[np.float32]:
    """Correlate each patch of `a` with each of `b`: (len(a), len(b)), 0 where one is constant.

    A stack is (n, height, width), or has one flattened patch a row, as a Bitmap does.

    >>> binary_correlation([[1, 1, 0, 0]], [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1]]).tolist()
    [[1.0, 0.0, -1.0]]
    """
    return _core.binary_correlation(*_stacks(a, b))


def best_correlation(
    a: ArrayLike | Bitmap, b: ArrayLike | Bitmap
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Give the row maxima of `binary_correlation(a, b)` and their first places, with no matrix.

    >>> scores, indices = best_correlation([[1, 1, 0, 0]], [[0, 1, 1, 0], [1, 1, 0, 0]])
    >>> scores.tolist(), indices.tolist()
    ([1.0], [1])
    """
    return _core.best_correlation(*_stacks(a, b))


def _stacks(a: ArrayLike | Bitmap, b: ArrayLike | Bitmap) -> tuple[_Stack, _Stack]:
    """Flatten the patches. The kernels see only their sizes, so their shapes are compared here."""
    first, second = (x if isinstance(x, Bitmap) else np.asarray(x) for x in (a, b))
    shapes = first.shape[1:], second.shape[1:]
    if len(shapes[0]) == len(shapes[1]) == 2 and shapes[0] != shapes[1]:
        raise ValueError(f"a has patches of shape {shapes[0]}, but b of shape {shapes[1]}")
    return _flattened("a", first), _flattened("b", second)


def _flattened(name: str, stack: _Stack) -> _Stack:
    if isinstance(stack, Bitmap):
        return stack
    if stack.ndim not in (2, 3):
        raise ValueError(f"{name} must be a stack of patches, not of shape {stack.shape}")
    return stack.reshape(len(stack), math.prod(stack.shape[1:]))
