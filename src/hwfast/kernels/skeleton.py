"""Skeletons by thinning and by distance, and the kinds of point on them."""

from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from hwfast._core import image_kernels as _core
from hwfast._core.bitmap import Bitmap
from hwfast.kernels.ink import Image, Mask


@overload
def zhang_suen(ink: Bitmap) -> Bitmap: ...
@overload
def zhang_suen(ink: Image) -> Mask: ...
def zhang_suen(ink: Image) -> Bitmap | Mask:
    """The skeleton by the rule of Zhang and Suen (1984), bit for bit, the image's border included.

    The rule erases a 2x2 block and eats diagonals that are two pixels thick; `thin` does neither.

    >>> zhang_suen(np.ones((3, 6), bool)).astype(int)
    array([[0, 0, 0, 0, 0, 0],
           [0, 1, 1, 1, 0, 0],
           [0, 0, 0, 0, 0, 0]])
    """
    return _core.zhang_suen(ink)


@overload
def thin(ink: Bitmap) -> Bitmap: ...
@overload
def thin(ink: Image) -> Mask: ...
def thin(ink: Image) -> Bitmap | Mask:
    """Zhang-Suen mended: a skeleton with every 8-connected component and every hole of the ink.

    No pixel of it could go without changing those, but for the ends of strokes.

    >>> thin([[1, 1], [1, 1]]).astype(int)
    array([[1, 0],
           [0, 0]])
    """
    return _core.thin(ink)


def distance_transform(
    ink: Image, *, metric: Literal["euclidean", "chessboard", "cityblock"] = "euclidean"
) -> NDArray[np.float32]:
    """Each pixel's exact distance to the nearest paper, rounded once to float32.

    >>> distance_transform(np.ones((3, 4), bool))
    array([[1., 1., 1., 1.],
           [1., 2., 2., 1.],
           [1., 1., 1., 1.]], dtype=float32)
    """
    return _core.distance_transform(ink, metric)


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
    return _core.medial_axis(ink, metric)


def connectivity_number(ink: Image, *, connectivity: int = 8) -> NDArray[np.int8]:
    """Yokoi's number: -1 paper, 0 isolated, 1 edge, 2 connecting, 3 branching, 4 crossing.

    Interior pixels, whose number is 0 though they have neighbours, get 5.

    >>> connectivity_number([[1, 0, 1], [0, 1, 0], [0, 1, 0]])
    array([[ 1, -1,  1],
           [-1,  3, -1],
           [-1,  1, -1]], dtype=int8)
    """
    return _core.connectivity_number(ink, connectivity)


@overload
def facet_corners(ink: Bitmap, *, threshold: float = 0.9) -> Bitmap: ...
@overload
def facet_corners(ink: Image, *, threshold: float = 0.9) -> Mask: ...
def facet_corners(ink: Image, *, threshold: float = 0.9) -> Bitmap | Mask:
    """The ink pixels at which an edge turns by more than `threshold` radians in two pixels.

    Uses Haralick's facet model on smoothed ink. A straight line of any slope has none, and one
    corner may mark a few pixels side by side.

    >>> ink = np.zeros((12, 12), bool)
    >>> ink[1, 1:] = ink[1:, 1] = True
    >>> np.argwhere(facet_corners(ink)).tolist()
    [[1, 1]]
    """
    return _core.facet_corners(ink, threshold)
