"""The resolution that a file states. Nothing is scored by it; it only turns pixels into lengths."""

import math
from contextlib import suppress

from hwfast.scans.content import Content
from hwfast.scans.formats import Pages

_LEAST_DPI = 100  # 72 and 96 are what programs write when they do not know
_EXIF, _OF_A_CAMERA = 0x8769, {0x829A, 0x829D, 0x920A}  # exposure time, f-number, focal length


def stated_dpi(content: Content, pages: Pages, index: int, shape: tuple[int, int]) -> float | None:
    """For a page that was decoded to `shape`. None if the file states none that can be true."""
    inches = pages.inches(index) if pages.inches else _inches_by_tags(content, index)
    if inches is None or not min(inches) > 0:
        return None
    one_way, other_way = (a / b for a, b in zip(sorted(shape), sorted(inches), strict=True))
    is_whole = math.isclose(one_way, other_way, rel_tol=0.02)
    return one_way if is_whole and one_way >= _LEAST_DPI - 0.5 else None


def _inches_by_tags(content: Content, index: int) -> tuple[float, float] | None:
    from hwfast.scans.pillow import open_image

    # The pixels were read, perhaps by another decoder, so a fault here only loses the tag.
    with suppress(Exception), open_image(content) as image:
        image.seek(index)
        across, down = image.info["dpi"]
        # Asking a PNG for its EXIF block would decode it. A camera cannot know the paper's size.
        if "exif" not in image.info or not _OF_A_CAMERA & image.getexif().get_ifd(_EXIF).keys():
            return image.width / float(across), image.height / float(down)
    return None
