"""Distances from ink to paper. Outside the image is paper."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from hwfast._core import image_kernels as _core
from hwfast.kernels._arguments import Image

# In the order of the C++ enumeration.
_METRICS = ("euclidean", "chessboard", "cityblock")


def _metric_number(metric: str, allowed: tuple[str, ...]) -> int:
    if not isinstance(metric, str) or metric not in allowed:
        raise ValueError(f"metric must be one of {', '.join(allowed)}, not {metric!r}")
    return _METRICS.index(metric)


def distance_transform(
    ink: Image, *, metric: Literal["euclidean", "chessboard", "cityblock"] = "euclidean"
) -> NDArray[np.float32]:
    """Each pixel's exact distance to the nearest paper, rounded once to float32.

    >>> distance_transform(np.ones((3, 4), bool))
    array([[1., 1., 1., 1.],
           [1., 2., 2., 1.],
           [1., 1., 1., 1.]], dtype=float32)
    """
    return _core.distance_transform(ink, _metric_number(metric, _METRICS))


def medial_axis(
    ink: Image, *, metric: Literal["chessboard", "cityblock"] = "chessboard"
) -> NDArray[np.int32]:
    """The distance to paper where no neighbour's is greater, and 0 elsewhere.

    Neighbours are eight for chessboard and four for cityblock; ties are all kept. The pixels that
    lie nearer to some point of the axis than its value are exactly the ink.

    >>> medial_axis(np.ones((3, 4), bool))
    array([[0, 0, 0, 0],
           [0, 2, 2, 0],
           [0, 0, 0, 0]], dtype=int32)
    """
    return _core.medial_axis(ink, _metric_number(metric, _METRICS[1:]))
