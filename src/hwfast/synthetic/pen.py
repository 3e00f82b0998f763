"""Turns the path of a pen into ink."""

import numpy as np
from numpy.typing import NDArray

from hwfast.synthetic.letters import Points

_STEP = 0.5  # pixels between drops of ink
_WIDTH_IN_SIGMAS = 2.5  # where a blurred line falls to _EDGE
_EDGE = 0.45


def ink_strokes(
    strokes: list[Points], nib: tuple[float, float], random: np.random.Generator
) -> tuple[NDArray[np.float32], int, int]:
    """Coverage from 0 to 1 of strokes given as (row, column), and the top and left of that tile.

    Ink is dropped along the path and spread, so it pools at turns and crossings as real ink does.
    """
    drops = np.concatenate([_evenly_spaced(stroke) for stroke in strokes])
    corner = np.floor(drops.min(axis=0) - 2 * max(nib)).astype(int)
    height, width = np.ceil(drops.max(axis=0) + 2 * max(nib)).astype(int) - corner
    rows, columns = np.rint(drops - corner).astype(int).T

    travelled = np.arange(len(drops)) * _STEP / max(nib)
    pressure = 1 + 0.18 * np.sin(travelled / 2.3 + random.uniform(0, 2 * np.pi))
    dropped = np.bincount(rows * width + columns, pressure, height * width).astype(np.float32)

    down, across = (size / _WIDTH_IN_SIGMAS for size in nib)
    spread = _blur(height, down) @ dropped.reshape(height, width) @ _blur(width, across)
    spread *= np.float32(_STEP / np.sqrt(2 * np.pi * down * across))
    coverage = np.clip((spread - _EDGE) * 2 + 0.5, 0, 1).astype(np.float32, copy=False)
    return coverage, int(corner[0]), int(corner[1])


def _evenly_spaced(stroke: Points) -> Points:
    along = np.concatenate([[0], np.hypot(*np.diff(stroke, axis=0).T).cumsum()])
    stops = np.arange(0, along[-1] + _STEP, _STEP)
    return np.column_stack([np.interp(stops, along, axis) for axis in stroke.T])


def _blur(size: int, sigma: float) -> NDArray[np.float32]:
    """The matrix that applies a Gaussian of height 1 along an axis."""
    distance = np.abs(np.arange(1 - size, size)) / sigma
    bell = np.where(distance < 4, np.exp(-(distance**2) / 2), 0).astype(np.float32)
    return np.ascontiguousarray(np.lib.stride_tricks.sliding_window_view(bell, size)[::-1])
