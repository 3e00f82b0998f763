"""From grey pixels to ink, and morphology on it.

The element is a rectangle of `size` (height, width), and the image lies on an unbounded sheet.
"""

from operator import index
from typing import Any, Literal, Protocol, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hwfast._core import image_kernels as _core
from hwfast._core.bitmap import Bitmap


class _HasArrayInterface(Protocol):
    @property
    def __array_interface__(self) -> dict[str, Any]: ...


Image: TypeAlias = ArrayLike | _HasArrayInterface
Mask: TypeAlias = NDArray[np.bool_]
Size: TypeAlias = tuple[int, int]


def otsu_threshold(grey: Image) -> int:
    """The level that best parts the dark pixels of a uint8 image from the light (Otsu, 1979).

    Ink is at or below it. Of equally good levels it is the lowest; a constant image gives -1.

    >>> otsu_threshold(np.uint8([[10, 30, 200, 220]]))
    30
    """
    return _core.otsu_threshold(grey)


@overload
def binarize(grey: Image, *, packed: Literal[False] = False) -> Mask: ...
@overload
def binarize(grey: Image, *, packed: Literal[True]) -> Bitmap: ...
@overload
def binarize(grey: Image, *, packed: bool) -> Bitmap | Mask: ...
def binarize(grey: Image, *, packed: bool = False) -> Bitmap | Mask:
    """The pixels at or below `otsu_threshold`, as a Bitmap if `packed`.

    >>> binarize(np.uint8([[10, 30, 200, 220]]))
    array([[ True,  True, False, False]])
    """
    if packed not in (True, False):
        raise TypeError(f"packed must be True or False, not {packed!r}")
    return _core.binarize(grey, packed)


@overload
def erode(ink: Bitmap, size: Size) -> Bitmap: ...
@overload
def erode(ink: Image, size: Size) -> Mask: ...
def erode(ink: Image, size: Size) -> Bitmap | Mask:
    """The pixels whose rectangle is all ink. An even side reaches further up or left.

    >>> erode([[0, 1, 1, 1, 0]], (1, 3)).astype(int)
    array([[0, 0, 1, 0, 0]])
    """
    return _core.erode(ink, *_sides(size))


@overload
def dilate(ink: Bitmap, size: Size) -> Bitmap: ...
@overload
def dilate(ink: Image, size: Size) -> Mask: ...
def dilate(ink: Image, size: Size) -> Bitmap | Mask:
    """A rectangle of ink round each ink pixel. An even side reaches further up or left.

    >>> dilate([[0, 0, 1, 0, 0]], (1, 2)).astype(int)
    array([[0, 1, 1, 0, 0]])
    """
    return _core.dilate(ink, *_sides(size))


@overload
def opening(ink: Bitmap, size: Size) -> Bitmap: ...
@overload
def opening(ink: Image, size: Size) -> Mask: ...
def opening(ink: Image, size: Size) -> Bitmap | Mask:
    """The ink that rectangles lying wholly in ink can cover. Even sides shift nothing.

    >>> opening([[1, 0, 1, 1, 0]], (1, 2)).astype(int)
    array([[0, 0, 1, 1, 0]])
    """
    return _core.opening(ink, *_sides(size))


@overload
def closing(ink: Bitmap, size: Size) -> Bitmap: ...
@overload
def closing(ink: Image, size: Size) -> Mask: ...
def closing(ink: Image, size: Size) -> Bitmap | Mask:
    """All but the paper that rectangles lying wholly on paper can cover. No ink is lost.

    >>> closing([[1, 0, 1, 0, 0]], (1, 2)).astype(int)
    array([[1, 1, 1, 0, 0]])
    """
    return _core.closing(ink, *_sides(size))


def _sides(size: Size) -> Size:
    try:
        height, width = size
        return index(height), index(width)
    except (TypeError, ValueError):
        raise TypeError(f"size must be two integers, (height, width), not {size!r}") from None
