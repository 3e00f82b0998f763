"""Samples of any depth and colour, as 8-bit planes of luma and chroma."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast._core.scans import split, transposed

Grey: TypeAlias = NDArray[np.uint8]

_DEPTHS = (8, 10, 12, 14, 16)
_STRAY_SHARE = 0.001  # covers a sensor's stuck column


class Planes(NamedTuple):
    """Luma, and JFIF's Cb and Cr at half its size, rounded up, if there is any colour."""

    grey: Grey
    chroma: Grey | None = None

    def map(self, change: Callable[[Grey], Grey]) -> "Planes":
        """Do the same to both, whose last two axes are rows and columns."""
        return Planes(change(self.grey), None if self.chroma is None else change(self.chroma))


def flatten(pixels: NDArray[Any]) -> Planes:
    """Reduce samples of any depth to 8 bits, and a last axis of channels to planes."""
    if pixels.ndim == 2:
        return Planes(eight_bits(pixels))
    if pixels.shape[2] == 1:
        return Planes(eight_bits(pixels[..., 0]))
    if pixels.dtype != np.uint8 and pixels.shape[2] != 3:  # alpha has a range of its own
        pixels = np.dstack([eight_bits(pixels[..., :-1]), eight_bits(pixels[..., -1])])
    pixels = eight_bits(pixels)
    planes = planes_of(pixels)
    if pixels.shape[2] != 3 and planes.grey.min(initial=255) > 192:
        alpha = pixels[..., -1]
        if 2 * np.count_nonzero(alpha) < alpha.size:  # light strokes on a clear sheet
            return planes_of(pixels, backdrop=0)
    return planes


def planes_of(pixels: Grey, *, backdrop: int = 255, is_ycbcr: bool = False) -> Planes:
    return Planes(*split(pixels, backdrop, is_ycbcr))


def upright(planes: Planes, orientation: object) -> Planes:
    """A view of the pixels as an EXIF orientation, 1 to 8, says to show them."""
    if orientation in (5, 6, 7, 8):
        planes = planes.map(np.matrix_transpose)
    down = -1 if orientation in (3, 4, 7, 8) else 1
    across = -1 if orientation in (2, 3, 6, 7) else 1
    return planes.map(lambda plane: plane[..., ::down, ::across])


def contiguous(view: Grey) -> Grey:
    """The pixels in C order, copied only if they are not."""
    if not view.flags.c_contiguous and abs(view.strides[-2]) == 1:
        return transposed(view.T) if view.ndim == 2 else np.stack(list(map(contiguous, view)))
    return np.ascontiguousarray(view)


def eight_bits(samples: NDArray[Any]) -> Grey:
    if samples.dtype == np.uint8:
        return samples
    if samples.dtype == np.bool_:
        bits = np.not_equal(samples.view(np.uint8), 0).view(np.uint8)  # Pillow's True is 255
        return np.negative(bits, out=bits)
    low, high = float(samples.min(initial=0)), float(samples.max(initial=0))
    if not np.isfinite(high - low):
        raise ValueError("the pixels hold NaN or infinity")
    if high > 1 and (white := _white_but_for_strays(samples)) < high / 2:
        samples, high = np.minimum(samples, white), white
    if samples.dtype.kind != "f" and low == 0 and high > 1:
        grey = np.empty(samples.shape, np.uint8)
        np.right_shift(samples, _white_for(high).bit_length() - 8, out=grey, casting="unsafe")
        return grey
    white = 1 if high < 2 else _white_for(high)  # resampling overshoots 1 a little
    with np.errstate(under="ignore"):
        levels: NDArray[np.float32] = np.subtract(samples, low, dtype=np.float32)
        levels *= 255 / (max(white, high) - low)
    np.rint(levels, out=levels)
    return levels.astype(np.uint8)


def _white_for(level: float) -> int:
    """Scanners keep 10 to 14 bits in 16-bit files, so the values tell the depth."""
    return (1 << next((bits for bits in _DEPTHS if level < 2**bits), int(level).bit_length())) - 1


def _white_but_for_strays(samples: NDArray[Any]) -> float:
    """Infinite unless the rest is ink on light paper: in a negative, the few are the writing."""
    some = np.sort(samples.flat[:: samples.size >> 14 | 1])
    few = int(_STRAY_SHARE * len(some))
    ink, paper, top = (float(some[at]) for at in (few, len(some) // 2, -1 - few))
    if not (ink < 0.8 * paper and top < 2 * paper):
        return np.inf
    return 1 if top <= 1 else _white_for(top)
