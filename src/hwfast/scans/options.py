"""Which pages of a file to read, which part of each, and how large a page may be."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from operator import index
from typing import TYPE_CHECKING, NamedTuple, Self

from hwfast.errors import UnreadableScanError

if TYPE_CHECKING:
    from hwfast.scans.regions import Regions

MAX_PIXELS = 300_000_000
_IN_MEMORY = "no regions: they are found by the name of a file, and this page came from memory"


class Crop(NamedTuple):
    """A region of the upright page: fractions of it if no edge is past 1, otherwise pixels."""

    top: float
    left: float
    bottom: float
    right: float

    @classmethod
    def parse(cls, edges: str | Sequence[float]) -> Self:
        """Check four numbers, or text: "0.2,0,1,1", "20%,0,100%,100%" or "600,0,900,2480"."""
        parts = edges.split(",") if isinstance(edges, str) else [str(edge) for edge in edges]
        try:
            crop = cls(*(float(part.replace("%", "e-2")) for part in parts))
        except (TypeError, ValueError):
            raise ValueError(f"crop {edges!r} is not TOP,LEFT,BOTTOM,RIGHT") from None
        if not (0 <= crop.top < crop.bottom < 2**31 and 0 <= crop.left < crop.right < 2**31):
            raise ValueError(f"crop {edges!r} needs 0 <= TOP < BOTTOM and 0 <= LEFT < RIGHT")
        in_pixels = all(edge.is_integer() for edge in crop) and "%" not in str(edges)
        if max(crop) > 1 and not (in_pixels and min(crop.bottom, crop.right) > 1):
            raise ValueError(f"crop {edges!r} must be all fractions up to 1 or all whole pixels")
        return crop

    def box(self, height: int, width: int) -> tuple[int, int, int, int]:
        """The region's top, left, bottom and right pixels on a page of this size."""
        down, across = (height, width) if max(self) <= 1 else (1, 1)
        top, bottom = (min(round(edge * down), height) for edge in (self.top, self.bottom))
        left, right = (min(round(edge * across), width) for edge in (self.left, self.right))
        return top, left, bottom, right


class PageSelection:
    """Page numbers, from 1: numbers, or text such as "2-" or "1,3-5"."""

    def __init__(self, pages: "str | int | Iterable[int] | PageSelection") -> None:
        if isinstance(pages, str | PageSelection):
            text = str(pages)
        else:
            numbers = pages if isinstance(pages, Iterable) else [pages]
            text = ",".join(f"{index(number)}-{number}" for number in numbers)
        self._text = text
        self._spans: list[range] = []
        for part in text.replace(" ", "").split(","):
            ends = re.fullmatch(r"(\d*)-(\d*)", part if "-" in part else f"{part}-{part}")
            span = range(int(ends[1] or 1), int(ends[2] or sys.maxsize) + 1) if ends else range(0)
            if not span or span.start < 1 or not part.strip("-"):
                raise ValueError(f"pages {pages!r} is not like 2- or 1,3-5, counted from 1")
            self._spans.append(span)
        self.first = min(span.start for span in self._spans)

    def __contains__(self, page: int) -> bool:
        return any(page in span for span in self._spans)

    def __str__(self) -> str:
        return self._text


class ReadOptions:
    """How to read every scan of a job. Raises ValueError for an option that makes no sense.

    `crop` is (top, left, bottom, right), as `Crop.parse` takes it. `pages` limits each file to
    some pages, as `PageSelection` takes them. `max_pixels=None` lifts the size limit. `regions` is
    a folder of ALTO or PAGE XML: only the text lines in the file with a scan's stem are read. It is
    listed once, when first needed.
    """

    def __init__(
        self,
        crop: str | Sequence[float] | None = None,
        pages: str | int | Iterable[int] | PageSelection | None = None,
        max_pixels: int | None = MAX_PIXELS,
        regions: str | os.PathLike[str] | None = None,
    ) -> None:
        if max_pixels is not None and not max_pixels > 0:
            raise ValueError(f"max_pixels must be positive or None, not {max_pixels!r}")
        if regions is not None and not os.path.isdir(regions):  # noqa: PTH112
            raise ValueError(f"regions {os.fspath(regions)!r} is not a folder")
        self.crop = None if crop is None else Crop.parse(crop)
        self.pages = None if pages is None else PageSelection(pages)
        self.max_pixels = max_pixels
        # Workers may have another current folder.
        self.regions = None if regions is None else os.path.abspath(regions)  # noqa: PTH100
        self._job = b"" if regions is None else os.urandom(8)

    def selects(self, page: int) -> bool:
        return self.pages is None or page in self.pages

    def check_size(self, height: int, width: int) -> None:
        """Refuse a page that is over the limit. Decoders call this before they allocate."""
        if self.max_pixels is not None and height * width > self.max_pixels:
            raise UnreadableScanError(
                f"too large: {width} x {height} pixels is over the limit of "
                f"{self.max_pixels / 1e6:g} megapixels; see --max-megapixels or max_pixels"
            )

    def read_regions(
        self, file: str | None, shape: tuple[int, int], page: int, page_count: int
    ) -> "Regions | None":
        """The lines marked on a page of a scan, whose (height, width) is `shape`."""
        if self.regions is None:
            return None
        from hwfast.scans.regions import parse_regions

        return parse_regions(*self._xml_of(file), shape, page, page_count)

    def refuse_regions(self) -> None:
        """For a page in memory, which must not be read whole where regions were asked for."""
        if self.regions is not None:
            raise UnreadableScanError(_IN_MEMORY)

    def regions_digest(self, file: str | os.PathLike[str] | None) -> str:
        """The SHA-256 of a scan's XML file, in hexadecimal; empty if there is no `regions`.

        Raises UnreadableScanError if it has no such file, as reading the scan would.
        """
        if self.regions is None:
            return ""
        from hashlib import sha256

        return sha256(self._xml_of(None if file is None else os.fspath(file))[0]).hexdigest()

    def _xml_of(self, file: str | None) -> tuple[bytes, str]:
        from hwfast.scans.region_files import list_region_files
        from hwfast.scans.regions import read_xml

        if file is None:
            raise UnreadableScanError(_IN_MEMORY)
        name = list_region_files(self.regions, self._job).find(file)
        return read_xml(name), name

    def __repr__(self) -> str:
        crop, pages = self.crop and tuple(self.crop), self.pages and str(self.pages)
        regions = "" if self.regions is None else f", regions={self.regions!r}"
        return f"ReadOptions(crop={crop}, pages={pages!r}, max_pixels={self.max_pixels}{regions})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ReadOptions) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))
