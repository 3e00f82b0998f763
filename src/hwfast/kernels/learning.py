"""Kernels on tables of numbers and stacks of patches: LVQ, k-means and binary correlation."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hwfast._core import learning as _core
from hwfast._core.bitmap import Bitmap

_MOST_ROWS = 2**30
_MOST_COLUMNS = 2**24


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
    table, start = _samples_and_prototypes(samples, prototypes)
    first_rate = check_rate("learning_rate", learning_rate)
    last_rate = first_rate if final_rate is None else check_rate("final_rate", final_rate)
    # On a copy, so that prototypes may be a view of the samples, and an error changes nothing.
    moved = start.copy()
    _core.lvq_epoch(
        table,
        _labels("labels", labels, len(table)),
        moved,
        _labels("prototype_labels", prototype_labels, len(moved)),
        first_rate,
        last_rate,
    )
    prototypes[...] = moved


def nearest_prototypes(
    samples: ArrayLike, prototypes: ArrayLike
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Find each sample's nearest prototype, the first of equals: (indices, squared distances).

    >>> indices, squared_distances = nearest_prototypes([[1, 0], [9, 2]], [[0, 0], [9, 0]])
    >>> indices.tolist(), squared_distances.tolist()
    ([0, 1], [1.0, 4.0])
    """
    return _core.nearest_prototypes(*_samples_and_prototypes(samples, prototypes))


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
    table = _table("samples", samples)
    k = check_count("k", k)
    if k > len(table):
        raise ValueError(f"k is {k}, but there are only {len(table)} samples")
    seed = check_count("seed", seed, least=0, most=2**64 - 1)
    max_iterations = check_count("max_iterations", max_iterations, least=0)
    shape = (k, table.shape[1])
    centres = np.empty(shape, np.float32) if start is None else _table("start", start).copy()
    if centres.shape != shape:
        raise ValueError(f"start must have the shape {shape}, not {centres.shape}")
    return centres, _core.kmeans(table, seed if start is None else None, max_iterations, centres)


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
    first, second = _stacks(a, b)
    if second.shape[0] == 0:
        raise ValueError("b has no patches to choose from")
    return _core.best_correlation(first, second)


def check_count(name: str, value: object, *, least: int = 1, most: int = _MOST_ROWS) -> int:
    """Return an option that must be a whole number in a range, or raise an error that names it."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return int(value)


def check_rate(name: str, value: object) -> float:
    """Return an option that must lie from 0 to 1, or raise an error that names it."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0 <= float(value) <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value}")
    return float(value)


def _table(name: str, rows: ArrayLike) -> NDArray[np.float32]:
    array = np.asarray(rows)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not dtype {array.dtype}")
    if array.ndim != 2 or len(array) > _MOST_ROWS or not 0 < array.shape[1] <= _MOST_COLUMNS:
        raise ValueError(
            f"{name} must be 2-D, with up to 2**30 rows and 1 to 2**24 columns, "
            f"not of shape {array.shape}"
        )
    with np.errstate(over="ignore"):
        table = np.require(array, np.float32, ["C_CONTIGUOUS", "ALIGNED"])
    if array.dtype.kind == "f" and not np.isfinite(table).all():
        raise ValueError(f"{name} must not hold NaN, infinity or numbers too large for float32")
    return table


def _samples_and_prototypes(
    samples: ArrayLike, prototypes: ArrayLike
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    table, choices = _table("samples", samples), _table("prototypes", prototypes)
    if len(choices) == 0 or choices.shape[1] != table.shape[1]:
        raise ValueError(
            f"prototypes must have at least one row and the samples' {table.shape[1]} columns, "
            f"not the shape {choices.shape}"
        )
    return table, choices


def _labels(name: str, labels: ArrayLike, count: int) -> NDArray[np.int64]:
    array = np.asarray(labels)
    if array.shape != (count,):
        raise ValueError(f"{name} must have the shape ({count},), not {array.shape}")
    if count and array.dtype.kind not in "biu":
        raise TypeError(f"{name} must hold integers, not dtype {array.dtype}")
    return np.require(array, np.int64, ["C_CONTIGUOUS", "ALIGNED"])


def _stacks(a: ArrayLike | Bitmap, b: ArrayLike | Bitmap) -> tuple[Bitmap, Bitmap]:
    (first, first_shape), (second, second_shape) = _stack("a", a), _stack("b", b)
    both_unflattened = len(first_shape) == len(second_shape) == 2
    if first.shape[1] != second.shape[1] or (both_unflattened and first_shape != second_shape):
        raise ValueError(f"a has patches of shape {first_shape}, but b of shape {second_shape}")
    return first, second


def _stack(name: str, patches: ArrayLike | Bitmap) -> tuple[Bitmap, tuple[int, ...]]:
    """Pack patches one to a row, and tell what shape they had."""
    stack: Bitmap | NDArray[Any] = patches if isinstance(patches, Bitmap) else np.asarray(patches)
    count, shape = stack.shape[:1], stack.shape[1:]
    if len(shape) not in (1, 2) or math.prod(shape) > _MOST_COLUMNS:
        raise ValueError(
            f"{name} must be a stack of patches of up to 2**24 pixels, not of shape {stack.shape}"
        )
    if isinstance(stack, Bitmap):
        return stack, shape
    if stack.dtype.kind not in "biu":
        raise TypeError(f"{name} must hold bools or integers, not dtype {stack.dtype}")
    return Bitmap(stack.reshape(*count, math.prod(shape))), shape
