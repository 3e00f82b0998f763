"""Opens a scan and reads its pages. Each decoder is imported when its format first turns up."""

import os
import re
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Self, cast

from hwfast.errors import PageError, UnreadableScanError, is_from_signal_handler
from hwfast.lazy import lazy_property
from hwfast.scans.content import (
    Content,
    LargeFile,
    PathName,
    ScanSource,
    Stamp,
    contents_of,
    digest_of,
    open_content,
)
from hwfast.scans.formats import Pages, format_of
from hwfast.scans.grey import to_planes
from hwfast.scans.options import Crop, ReadOptions
from hwfast.scans.planes import Grey, Planes, contiguous

if TYPE_CHECKING:
    from hwfast.scans.regions import Regions

_OWN_MODULES = ("TIFF", "PDF", "PNG", "JPEG")  # other formats go through Pillow
# How decoders say that they lack a coding. To libjpeg, an "unsupported marker" is damage.
_UNSUPPORTED = re.compile(
    r"unsupported (?!marker)|not (supported|configured|implemented)", re.IGNORECASE
)


class Scan(NamedTuple):
    """One upright page as C-ordered grey pixels, and where it came from."""

    grey: Grey
    file: str | None = None
    page: int = 1
    origin: tuple[int, int] = (0, 0)
    """The (row, column) of the whole page at which a cropped `grey` starts."""
    whole_shape: tuple[int, int] | None = None
    """The (height, width) of the whole page, if `grey` is cropped."""
    chroma: Grey | None = None
    """JFIF's two planes, Cb and Cr, at half the size of `grey`; None if it has no colour."""
    regions: "Regions | None" = None
    """The text lines to which reading is confined, if an XML file marks them."""


def to_scan(image: object) -> Scan:
    """An array or a Pillow image, as `to_grey` takes them."""
    grey, chroma = to_planes(image)
    return Scan(grey, chroma=chroma)


class ScanFile:
    """An open scan, for one thread. Whatever is wrong with it raises UnreadableScanError.

    `source` is a path, a file's contents, or a binary file, which is read from its position.
    `known` is the `stamp` and `digest` from another opening, and saves hashing a large file again
    if nothing has touched it since.

    Attributes:
        file: The path, or None.
        stamp: Equal for two openings of one unchanged file. None if there is no path.
        page_count: The pages in the file, whichever of them `read` selects.
    """

    def __init__(
        self,
        source: ScanSource,
        read: ReadOptions | None = None,
        known: tuple[Stamp | None, str] | None = None,
    ) -> None:
        contents = contents_of(source)
        self.file = os.fspath(cast(PathName, source)) if contents is None else None
        self.stamp: Stamp | None = None
        self._content: Content = contents or b""
        self._read = read or ReadOptions()
        self._known = known
        self._format = "file"
        with ExitStack() as opened, self._reporting(1):
            if self.file is not None:
                self._content, self.stamp = open_content(self.file)
            if isinstance(self._content, LargeFile):
                opened.enter_context(self._content)
            with self._unchanged():
                self._format = format_of(self._content)
                name = self._format.lower() if self._format in _OWN_MODULES else "pillow"
                decoder = import_module(f"hwfast.scans.{name}")
                self._pages: Pages = decoder.open_pages(self._content, self._read)
                opened.callback(self._pages.close)
            self._opened = opened.pop_all()
        self.page_count = self._pages.page_count

    @lazy_property
    def digest(self) -> str:
        """The SHA-256, in hexadecimal, of the bytes that the pages are decoded from."""
        with self._reporting(1), self._unchanged():
            if (
                self._known
                and self._known[0] == self.stamp
                and not isinstance(self._content, bytes)
            ):
                return self._known[1]
            return digest_of(self._content)

    def read(self, page: int, crop: Crop | None = None) -> Scan:
        """Read one page, counted from 1. A `crop` takes the place of the one in the options."""
        with self._reporting(page), self._unchanged():
            if not 1 <= page <= self.page_count:
                raise UnreadableScanError(f"no such page: the file has {self.page_count}")
            grey, chroma = self._pages.decode(page - 1)
            regions = self._read.read_regions(self.file, grey.shape, page, self.page_count)
            scan = Scan(grey, self.file, page, chroma=chroma, regions=regions)
            return cropped(scan, crop or self._read.crop)

    def stated_dpi(self, scan: Scan) -> float | None:
        """The resolution that the file states for a page that was read from it, if any."""
        from hwfast.scans.resolution import stated_dpi

        with self._reporting(scan.page), self._unchanged():
            shape = scan.whole_shape or scan.grey.shape
            return stated_dpi(self._content, self._pages, scan.page - 1, shape)

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _unchanged(self) -> Iterator[None]:
        """Void what was read from a file that has changed, be it a result or a sign of damage."""
        check = getattr(self._content, "check_unchanged", lambda: None)
        check()
        try:
            yield
        except Exception:
            check()
            raise
        check()

    @contextmanager
    def _reporting(self, page: int) -> Iterator[None]:
        try:
            yield
        except ImportError:
            raise
        except Exception as error:  # each decoder has exceptions of its own
            if is_from_signal_handler(error):
                raise
            raise UnreadableScanError(self._cause_of(error), self.file, page) from error

    def _cause_of(self, error: Exception) -> str:
        if isinstance(error, PageError):
            return error.cause
        if isinstance(error, MemoryError):
            return "there is not enough memory to read it"
        if isinstance(error, OSError) and error.strerror:
            return error.strerror.lower()
        if isinstance(error, NotImplementedError) or _UNSUPPORTED.search(str(error)):
            return f"the {self._format}'s coding is unsupported ({error})"
        detail = "" if isinstance(error, EOFError | struct.error) else f" ({error})"
        return f"the {self._format} is damaged or cut short{detail}"


def read_scan(path: ScanSource, page: int = 1, read: ReadOptions | None = None) -> Scan:
    """Read one page of a file, counted from 1."""
    with ScanFile(path, read) as scans:
        return scans.read(page)


def read_scans(path: ScanSource, read: ReadOptions | None = None) -> Iterator[Scan]:
    """Read a file's selected pages, one at a time."""
    with ScanFile(path, read) as scans:
        pages = range(1, scans.page_count + 1)
        yield from map(scans.read, filter(read.selects, pages) if read else pages)


def cropped(scan: Scan, crop: Crop | None) -> Scan:
    """The part of the scan inside the crop, in C order."""
    if crop is None:
        grey, chroma = Planes(scan.grey, scan.chroma).map(contiguous)
        return scan._replace(grey=grey, chroma=chroma)
    height, width = scan.grey.shape
    top, left, bottom, right = crop.box(height, width)
    if top == bottom or left == right:
        cause = f"the crop holds none of the page's {width} x {height} pixels"
        raise UnreadableScanError(cause, scan.file, scan.page)
    origin = scan.origin[0] + top, scan.origin[1] + left
    grey, chroma = scan.grey[top:bottom, left:right], scan.chroma
    if chroma is not None:
        rows, columns = ((side + 1) // 2 for side in grey.shape)
        chroma = chroma[:, top // 2 :, left // 2 :][:, :rows, :columns]
    whole = scan.whole_shape or (height, width)
    return cropped(scan._replace(grey=grey, origin=origin, whole_shape=whole, chroma=chroma), None)
