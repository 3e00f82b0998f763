"""A caller's array or Pillow image, as upright planes."""

import sys
from typing import TYPE_CHECKING

import numpy as np

from hwfast.scans.aspect import aspect_of, squared
from hwfast.scans.options import ReadOptions
from hwfast.scans.planes import Grey, Planes, contiguous, flatten, planes_of, upright
from hwfast.scans.tags import ORIENTATION, RESOLUTIONS

if TYPE_CHECKING:
    from PIL.Image import Image


def to_grey(image: object) -> Grey:
    """Turn an array or a Pillow image into C-ordered grey pixels, 0 black and 255 white.

    An array is (height, width), or has a last axis of grey, grey and alpha, RGB or RGBA. Its
    values run from 0 to 1, to 255, or to a higher power of two.
    """
    return to_planes(image).grey


def to_planes(image: object) -> Planes:
    pillow = sys.modules.get("PIL.Image")
    if pillow is not None and isinstance(image, pillow.Image):
        return from_pillow(image, ReadOptions(max_pixels=None)).map(contiguous)
    pixels = np.asarray(image)
    if pixels.dtype.kind not in "buif":
        raise TypeError(f"a page is a path, an image or an array of numbers, not {image!r:.60}")
    if not (pixels.ndim == 2 or (pixels.ndim == 3 and 1 <= pixels.shape[2] <= 4)):
        raise ValueError(f"a page is (height, width) with up to 4 channels, not {pixels.shape}")
    if pixels.dtype == np.uint8 and pixels[:1].max(initial=0) <= 1 and pixels.max(initial=0) == 1:
        pixels = pixels.view(np.bool_)
    return flatten(pixels).map(contiguous)


def from_pillow(image: "Image", read: ReadOptions) -> Planes:
    image.load()  # turns a TIFF upright, and drops its tag
    exif, info = image.getexif(), image.info
    planes = stored_in(image)
    if image.format:  # a copy keeps the tags, though it may have been resized or turned
        aspect = aspect_of(info.get("dpi"), info.get("aspect"), map(exif.get, RESOLUTIONS))
        planes = squared(planes, aspect, read)
    return upright(planes, exif.get(ORIENTATION))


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
