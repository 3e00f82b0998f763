"""From grey pixels to ink."""

from typing import Literal, overload

from hwfast._core import image_kernels as _core
from hwfast._core.bitmap import Bitmap
from hwfast.kernels._arguments import Image, Mask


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
