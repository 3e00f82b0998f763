"""Connected components: their labels, measures and contours."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import index

import numpy as np
from numpy.typing import NDArray

from hwfast._core import image_kernels as _core
from hwfast.kernels.ink import Image

_STEPS = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)], np.int32)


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


@dataclass(eq=False, slots=True)
class Contour:
    """One closed contour, over ink pixels and with the ink on its left."""

    start: tuple[int, int]
    codes: NDArray[np.uint8]
    """Steps: 0 is east, counter-clockwise. The last leads back to the start; a dot has none."""
    is_hole: bool

    @property
    def points(self) -> NDArray[np.int32]:
        """(n, 2): the row and column from which each step is taken; for a dot, its one pixel."""
        moves = np.vstack([self.start, _STEPS[self.codes[:-1]]])
        return moves.cumsum(axis=0, dtype=np.int32)


@dataclass(eq=False, slots=True)
class Contours:
    """All contours in flat arrays. Index or iterate it for one `Contour` at a time."""

    starts: NDArray[np.int32]
    """(n, 2): row and column."""
    is_hole: NDArray[np.bool_]
    offsets: NDArray[np.int64]
    """(n + 1,): contour i has `codes[offsets[i] : offsets[i + 1]]`."""
    codes: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, position: int) -> Contour:
        i = range(len(self))[index(position)]
        row, column = self.starts[i].tolist()
        codes = self.codes[self.offsets[i] : self.offsets[i + 1]]
        return Contour((row, column), codes, bool(self.is_hole[i]))

    def __iter__(self) -> Iterator[Contour]:
        return map(self.__getitem__, range(len(self)))


def label(ink: Image, *, connectivity: int = 8) -> tuple[NDArray[np.int32], int]:
    """Each pixel's component and their count. Paper is 0; components count from 1 in raster order.

    >>> label([[1, 0, 1], [0, 0, 1]])
    (array([[1, 0, 2],
           [0, 0, 2]], dtype=int32), 2)
    """
    return _core.label(ink, connectivity)


def components(ink: Image, *, connectivity: int = 8) -> Components:
    """The box, area and centroid of each component. No label image is built.

    >>> components([[1, 0, 1], [0, 0, 1]]).boxes.tolist()
    [[0, 0, 1, 1], [0, 2, 2, 3]]
    """
    return Components(*_core.components(ink, connectivity))


def loop_size(ink: Image) -> tuple[int, int]:
    """(width, height): the median gaps in rows and columns that one component closes at both ends.

    Components are 8-connected. Of two middle gaps the smaller counts; with no gap the size is 0.

    >>> loop_size([[1, 1, 1, 1], [1, 0, 0, 1], [1, 1, 1, 1]])
    (2, 1)
    """
    return _core.loop_size(ink)


def contours(ink: Image) -> Contours:
    """The outer and hole contours of 8-connected ink, in the raster order of their starts.

    Outer contours run counter-clockwise and holes clockwise, as in Suzuki and Abe (1985).

    >>> (contour,) = contours([[1, 1], [1, 1]])
    >>> contour.start, contour.codes.tolist(), contour.is_hole
    ((0, 0), [6, 0, 2, 4], False)
    """
    return Contours(*_core.contours(ink))
