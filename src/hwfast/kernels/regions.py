"""Connected components, and what can be measured from them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwfast._core import image_kernels as _core
from hwfast.kernels._arguments import Image, is_eight


@dataclass(eq=False, slots=True)
class Components:
    """One row for each component, in the order of `label`."""

    boxes: NDArray[np.int32]
    """(n, 4): top, left, bottom, right; half-open."""
    areas: NDArray[np.int64]
    """(n,): pixels of ink."""
    centroids: NDArray[np.float64]
    """(n, 2): mean row and column."""

    def __len__(self) -> int:
        return len(self.areas)


def label(ink: Image, *, connectivity: int = 8) -> tuple[NDArray[np.int32], int]:
    """Each pixel's component and their count. Paper is 0; components count from 1 in raster order.

    >>> label([[1, 0, 1], [0, 0, 1]])
    (array([[1, 0, 2],
           [0, 0, 2]], dtype=int32), 2)
    """
    return _core.label(ink, is_eight(connectivity))


def components(ink: Image, *, connectivity: int = 8) -> Components:
    """The box, area and centroid of each component. No label image is built.

    >>> components([[1, 0, 1], [0, 0, 1]]).boxes.tolist()
    [[0, 0, 1, 1], [0, 2, 2, 3]]
    """
    return Components(*_core.components(ink, is_eight(connectivity)))


def loop_size(ink: Image) -> tuple[int, int]:
    """(width, height): the median gaps in rows and columns that one component closes at both ends.

    Components are 8-connected. Of two middle gaps the smaller counts; with no gap the size is 0.

    >>> loop_size([[1, 1, 1, 1], [1, 0, 0, 1], [1, 1, 1, 1]])
    (2, 1)
    """
    return _core.loop_size(ink)
