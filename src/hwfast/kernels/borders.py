"""The borders of ink as chain codes."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import index

import numpy as np
from numpy.typing import NDArray

from hwfast._core import image_kernels as _core
from hwfast.kernels._arguments import Image

_STEPS = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)], np.int32)


@dataclass(eq=False, slots=True)
class Contour:
    """One closed border, over ink pixels and with the ink on its left."""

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
    """All borders in flat arrays. Index or iterate it for one `Contour` at a time."""

    starts: NDArray[np.int32]
    """(n, 2): row and column."""
    is_hole: NDArray[np.bool_]
    offsets: NDArray[np.int64]
    """(n + 1,): border i has `codes[offsets[i] : offsets[i + 1]]`."""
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


def contours(ink: Image) -> Contours:
    """The outer and hole borders of 8-connected ink, in the raster order of their starts.

    Outer borders run counter-clockwise and holes clockwise, as in Suzuki and Abe (1985).

    >>> (border,) = contours([[1, 1], [1, 1]])
    >>> border.start, border.codes.tolist(), border.is_hole
    ((0, 0), [6, 0, 2, 4], False)
    """
    return Contours(*_core.contours(ink))
