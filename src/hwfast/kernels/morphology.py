"""Morphology with a rectangle of `size` (height, width), as on an unbounded sheet of paper."""

from typing import overload

from hwfast._core import image_kernels as _core
from hwfast._core.bitmap import Bitmap
from hwfast.kernels._arguments import Image, Mask, Size, element_sides


@overload
def erode(ink: Bitmap, size: Size) -> Bitmap: ...
@overload
def erode(ink: Image, size: Size) -> Mask: ...
def erode(ink: Image, size: Size) -> Bitmap | Mask:
    """The pixels whose rectangle is all ink. An even side reaches further up or left.

    >>> erode([[0, 1, 1, 1, 0]], (1, 3)).astype(int)
    array([[0, 0, 1, 0, 0]])
    """
    return _core.erode(ink, *element_sides(size))


@overload
def dilate(ink: Bitmap, size: Size) -> Bitmap: ...
@overload
def dilate(ink: Image, size: Size) -> Mask: ...
def dilate(ink: Image, size: Size) -> Bitmap | Mask:
    """A rectangle of ink round each ink pixel. An even side reaches further up or left.

    >>> dilate([[0, 0, 1, 0, 0]], (1, 2)).astype(int)
    array([[0, 1, 1, 0, 0]])
    """
    return _core.dilate(ink, *element_sides(size))


@overload
def opening(ink: Bitmap, size: Size) -> Bitmap: ...
@overload
def opening(ink: Image, size: Size) -> Mask: ...
def opening(ink: Image, size: Size) -> Bitmap | Mask:
    """The ink that rectangles lying wholly in ink can cover. Even sides shift nothing.

    >>> opening([[1, 0, 1, 1, 0]], (1, 2)).astype(int)
    array([[0, 0, 1, 1, 0]])
    """
    return _core.opening(ink, *element_sides(size))


@overload
def closing(ink: Bitmap, size: Size) -> Bitmap: ...
@overload
def closing(ink: Image, size: Size) -> Mask: ...
def closing(ink: Image, size: Size) -> Bitmap | Mask:
    """All but the paper that rectangles lying wholly on paper can cover. No ink is lost.

    >>> closing([[1, 0, 1, 0, 0]], (1, 2)).astype(int)
    array([[1, 1, 1, 0, 0]])
    """
    return _core.closing(ink, *element_sides(size))
