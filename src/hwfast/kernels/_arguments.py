"""The types of the image kernels' arguments, and the checks of their options."""

from operator import index
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray


class _HasArrayInterface(Protocol):
    @property
    def __array_interface__(self) -> dict[str, Any]: ...


Image: TypeAlias = ArrayLike | _HasArrayInterface
Mask: TypeAlias = NDArray[np.bool_]
Size: TypeAlias = tuple[int, int]

# Larger than any side of an element that can make a difference, and within a C int.
_LONGEST_SIDE = 2**30


def is_eight(connectivity: int) -> bool:
    if not isinstance(connectivity, (int, np.integer)) or connectivity not in (4, 8):
        raise ValueError(f"connectivity must be 4 or 8, not {connectivity!r}")
    return connectivity == 8


def element_sides(size: Size) -> Size:
    try:
        height, width = size
        height, width = index(height), index(width)
    except (TypeError, ValueError):
        raise TypeError(f"size must be two integers, (height, width), not {size!r}") from None
    if height < 1 or width < 1:
        raise ValueError(f"size must be at least (1, 1), not {size!r}")
    if height + width > _LONGEST_SIDE:
        return min(height, _LONGEST_SIDE), min(width, _LONGEST_SIDE)
    return height, width
