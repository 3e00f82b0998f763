"""Whatever a decoder or a caller has, as upright 8-bit planes of luma and chroma."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwfast._core.scans import split, transposed

if TYPE_CHECKING:
    from PIL.Image import Image

Grey: TypeAlias = NDArray[np.uint8]

ORIENTATION_TAG = 274
_DEPTHS = (8, 10, 12, 14, 16)


class Planes(NamedTuple):
    """Luma, and JFIF's Cb and Cr at half its size, rounded up, if there is any colour."""

    grey: Grey
    chroma: Grey | None = None

    def map(self, change: Callable[[Grey], Grey]) -> "Planes":
        """Do the same to both, whose last two axes are rows and columns."""
        return Planes(change(self.grey), None if self.chroma is None else change(self.chroma))


def to_grey(image: object) -> Grey:
    """Turn an array or a Pillow image into C-ordered grey pixels, 0 black and 255 white.

    An array is (height, width), or has a last axis of grey, grey and alpha, RGB or RGBA. Its
    values run from 0 to 1, to 255, or to a higher power of two.
    """
    return to_planes(image).grey


def to_planes(image: object) -> Planes:
    pillow = sys.modules.get("PIL.Image")
    if pillow is not None and isinstance(image, pillow.Image):
        return from_pillow(image)
    pixels = np.asarray(image)
    if pixels.dtype.kind not in "buif":
        raise TypeError(f"a page is a path, an image or an array of numbers, not {image!r:.60}")
    if not (pixels.ndim == 2 or (pixels.ndim == 3 and 1 <= pixels.shape[2] <= 4)):
        raise ValueError(f"a page is (height, width) with up to 4 channels, not {pixels.shape}")
    if pixels.dtype == np.uint8 and pixels[:1].max(initial=0) <= 1 and pixels.max(initial=0) == 1:
        pixels = pixels.view(np.bool_)
    return flatten(pixels).map(contiguous)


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
    # Scanners keep 10 to 14 bits in 16-bit files, so the values tell the depth.
    depth = next((depth for depth in _DEPTHS if high < 2**depth), int(high).bit_length())
    if samples.dtype.kind != "f" and low == 0 and high > 1:
        grey = np.empty(samples.shape, np.uint8)
        np.right_shift(samples, depth - 8, out=grey, casting="unsafe")
        return grey
    white = 1.0 if high < 2 else 2.0**depth - 1  # resampling overshoots 1 a little
    with np.errstate(under="ignore"):
        levels: NDArray[np.float32] = np.subtract(samples, low, dtype=np.float32)
        levels *= 255 / (max(white, high) - low)
    np.rint(levels, out=levels)
    return levels.astype(np.uint8)


def from_pillow(image: "Image") -> Planes:
    image.load()  # turns a TIFF upright, and drops its tag
    return upright(stored_in(image), image.getexif().get(ORIENTATION_TAG)).map(contiguous)


def stored_in(image: "Image") -> Planes:
    if image.mode == "YCbCr":
        return planes_of(np.asarray(image), is_ycbcr=True)
    if image.mode == "LAB":
        return Planes(np.asarray(image.getchannel("L")), _chroma_of(image))
    if image.mode[0] in "IF" or image.mode in ("LA", "RGBA"):
        return flatten(np.asarray(image))
    if image.has_transparency_data:
        return flatten(np.asarray(image.convert("LA" if image.mode == "L" else "RGBA")))
    return Planes(np.asarray(image if image.mode == "L" else image.convert("L")), _chroma_of(image))


def _chroma_of(image: "Image") -> Grey | None:
    if image.mode in ("1", "L"):
        return None
    if image.mode == "P":
        palette = np.array(image.getpalette() or (), np.uint8).reshape(-1, 3)
        if (palette == palette[:, :1]).all():
            return None
    return planes_of(np.asarray(image if image.mode == "RGB" else image.convert("RGB"))).chroma
