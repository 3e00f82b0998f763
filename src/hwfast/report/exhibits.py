"""Reads pages again to show them, and only if they are still the pages that were scored."""

from base64 import b64encode
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from hwfast.batch.sources import stamp_and_digest
from hwfast.errors import PageError
from hwfast.page import Page
from hwfast.report.word_pairs import shape_words
from hwfast.scans import Crop, ReadOptions, Scan, ScanFile

_PAGE_SIDE = 900  # pixels
_USUAL_WORD_HEIGHT = 72  # pixels
_MOST_WORDS = 150
_CHANGED = "the file has changed since it was read"


class Scored(Protocol):
    """Any result about a page."""

    @property
    def file(self) -> str | None: ...
    @property
    def page(self) -> int: ...
    @property
    def digest(self) -> str: ...
    @property
    def crop(self) -> Crop | None: ...


@dataclass(frozen=True)
class Exhibit:
    """A page's picture and its words, or why it is `missing`."""

    file: str | None
    page: int
    digest: str
    missing: str | None = None
    picture: str = ""
    words: list[Image.Image] = field(default_factory=list)
    shapes: NDArray[np.float32] | None = None


class Exhibits:
    """Reads each page and hashes each file once, however often a report shows it."""

    def __init__(self, read: ReadOptions) -> None:
        self._read = read
        self._hashed = cache(stamp_and_digest)
        self._exhibit = cache(self._reread)

    def of(self, page: Scored) -> Exhibit:
        return self._exhibit(page.file, page.page, self.digest(page), page.crop)

    def digest(self, page: Scored) -> str:
        if page.digest or page.file is None:
            return page.digest
        try:
            return self._hashed(page.file)[1]
        except OSError:
            return ""

    def _reread(self, file: str | None, page: int, digest: str, crop: Crop | None) -> Exhibit:
        def missing(why: str) -> Exhibit:
            return Exhibit(file, page, digest, missing=why)

        if file is None:
            return missing("it was given from memory, not as a file")
        try:
            if (hashed := self._hashed(file))[1] != digest:
                return missing(_CHANGED)
            with ScanFile(file, ReadOptions(crop, None, self._read.max_pixels), hashed) as scans:
                if scans.digest != digest:
                    return missing(_CHANGED)
                scan = scans.read(page)
        except (FileNotFoundError, NotADirectoryError):
            return missing("the file has been moved or deleted")
        except OSError as error:
            return missing(f"the file cannot be read: {error.strerror}")
        except PageError as error:
            return missing(error.cause)

        scan, found = _upright(scan)
        boxes = _telling_words(found.words)
        image = Image.fromarray(scan.grey)
        words = _cut_words(image, boxes)
        image.thumbnail((_PAGE_SIDE, _PAGE_SIDE), Image.Resampling.HAMMING, reducing_gap=1)
        return Exhibit(
            file, page, digest, None, data_url(image), words, shape_words(found.ink, boxes)
        )


def _upright(scan: Scan) -> tuple[Scan, Page]:
    """The scan as it was read, and its page, both counting from the corner of any crop."""
    page = Page(scan := Scan(scan.grey, chroma=scan.chroma))
    if not page.turn:
        return scan, page
    grey, chroma = (
        plane if plane is None else np.rot90(plane, -page.turn // 90, (-2, -1)).copy()
        for plane in (scan.grey, scan.chroma)
    )
    scan = Scan(np.asarray(grey), chroma=chroma)
    return scan, Page(scan)


def data_url(image: Image.Image) -> str:
    file = BytesIO()
    image.save(file, "JPEG", quality=60, optimize=True)
    return f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}"


def _telling_words(boxes: NDArray[np.int32]) -> NDArray[np.int32]:
    """Leaves out single letters and marks, which look alike in any hand, and merged lines."""
    if not len(boxes):
        return boxes
    heights, widths = (boxes[:, 2:] - boxes[:, :2]).T
    usual = np.median(heights)
    long_enough = widths >= min(1.5 * usual, np.median(widths))
    kept: NDArray[np.int32] = boxes[long_enough & (heights > 0.4 * usual) & (heights < 2.5 * usual)]
    return kept[:_MOST_WORDS]


def _cut_words(image: Image.Image, boxes: NDArray[np.int32]) -> list[Image.Image]:
    """The scan's own pixels, scaled so that the page's usual word is as tall as any other's."""
    if not len(boxes):
        return []
    usual = float(np.median(boxes[:, 2] - boxes[:, 0]))
    zoom, margin = _USUAL_WORD_HEIGHT / usual, round(usual / 12)
    padded = np.clip(boxes + margin * np.array([-1, -1, 1, 1]), 0, image.size[::-1] * 2)
    crops = (image.crop((left, top, right, bottom)) for top, left, bottom, right in padded.tolist())
    return [ImageOps.scale(crop, zoom, Image.Resampling.HAMMING) for crop in crops]
