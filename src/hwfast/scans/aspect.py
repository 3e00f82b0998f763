"""Makes oblong pixels square."""

import math
from collections.abc import Iterable
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from hwfast.scans.options import ReadOptions
from hwfast.scans.planes import Grey, Planes

_LEAST_STRETCH, _MOST_STRETCH = 1.1, 4.3  # a fine fax has 1.04, and the coarsest 4.2
_FAX_ASPECTS = (204 / 98, 204 / 391, 408 / 98)  # no program writes these by mistake
# The share of the tag's stretch, in logarithms, that strokes must show. On 80 pages of ten sets,
# most square ones show under 0.35 of a twofold stretch, and most halved ones over 0.5.
_LEAST_SHOWN = 0.4


def aspect_of(*resolutions: Iterable[object] | None) -> float:
    """A pixel's height over its width, by the first (across, down) that makes it oblong."""
    for across, down in filter(None, resolutions):
        if isinstance(across, Real) and isinstance(down, Real):
            low, high = sorted((float(across), float(down)))
            if 0 < _LEAST_STRETCH * low <= high <= _MOST_STRETCH * low:
                return float(across) / float(down)
    return 1


def squared(
    planes: Planes, aspect: float, read: ReadOptions, *, is_fax_coded: bool = False
) -> Planes:
    """Stretch the coarser side, unless the strokes show that the tag is wrong."""
    if aspect == 1:
        return planes
    is_halved = 1.9 < aspect < 2.2
    is_fax = is_fax_coded and is_halved
    is_fax |= any(math.isclose(aspect, fax, rel_tol=0.01) for fax in _FAX_ASPECTS)
    if not is_fax and _looks_square(planes.grey, aspect):
        return planes
    height, width = planes.grey.shape
    if is_halved and np.isin(planes.grey, (0, 255)).all():  # as a fax machine prints it
        read.check_size(2 * height, width)
        return Planes(planes.grey.repeat(2, axis=0))
    height, width = round(height * max(aspect, 1)), round(width / min(aspect, 1))
    read.check_size(height, width)
    grey, chroma = planes
    if chroma is not None:
        chroma = np.stack(
            [_resized(plane, (height + 1) // 2, (width + 1) // 2) for plane in chroma]
        )
    return Planes(_resized(grey, height, width), chroma)


def _resized(plane: Grey, height: int, width: int) -> Grey:
    from PIL import Image

    return np.asarray(Image.fromarray(plane).resize((width, height), Image.Resampling.BICUBIC))


def _looks_square(grey: Grey, aspect: float) -> bool:
    """A pen is about as thick one way as the other."""
    dark, paper, light = np.percentile(grey[::4, ::4], (0.1, 50, 99.9))
    if paper - dark < light - paper:
        grey, dark, paper = ~grey, 255 - light, 255 - paper
    level = int(dark + paper) // 2
    stretch = _thickness(grey[::4] <= level) / _thickness(grey.T[::4] <= level)
    return math.log(stretch, aspect) < _LEAST_SHOWN


def _thickness(ink: NDArray[np.bool_]) -> float:
    """The mean run along the rows, without the longest quarter, which follow their strokes."""
    edges = np.flatnonzero(np.diff(ink, prepend=False, append=False))
    runs = np.sort(edges[1::2] - edges[::2])
    return float(runs[: len(runs) * 3 // 4 + 1].mean()) if len(runs) else 1
