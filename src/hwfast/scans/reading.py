"""Opens a scan and reads its pages. Each decoder is imported when its format first turns up."""

import mmap
import os
import stat
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple, Protocol, Self, cast

from hwfast.errors import PageError, UnreadableScanError
from hwfast.lazy import lazy_property
from hwfast.scans.content import ScanSource, Stamp, contents_of, stamp_of
from hwfast.scans.finding import PathName
from hwfast.scans.formats import format_of
from hwfast.scans.grey import Grey, contiguous
from hwfast.scans.options import Crop, ReadOptions
from hwfast.scans.tags import Content

_LARGEST_READ = 16 << 20
"""Larger files are mapped, so that one page or a header costs only its own bytes."""


class Scan(NamedTuple):
    """One upright page as C-ordered grey pixels, and where it came from."""

    grey: Grey
    file: str | None = None
    page: int = 1
    origin: tuple[int, int] = (0, 0)
    """The (row, column) of the whole page at which a cropped `grey` starts."""
    whole_shape: tuple[int, int] | None = None
    """The (height, width) of the whole page, if `grey` is cropped."""


class _Pages(Protocol):
    count: int

    def decode(self, index: int) -> Grey: ...
    def close(self) -> None: ...


class _OnePage:
    count = 1

    def __init__(self, decoder: str, content: Content, read: ReadOptions) -> None:
        self._decode = import_module(f"hwfast.scans.{decoder}").decode
        self._content = content
        self._read = read

    def decode(self, index: int) -> Grey:
        grey: Grey = self._decode(self._content, self._read)
        return grey

    def close(self) -> None:
        pass


class ScanFile:
    """An open scan, for one thread. Whatever is wrong with it raises UnreadableScanError."""

    def __init__(
        self,
        source: ScanSource,
        read: ReadOptions | None = None,
        known: tuple[Stamp | None, str] | None = None,
    ) -> None:
        contents = contents_of(source)
        self.file = os.fspath(cast(PathName, source)) if contents is None else None
        self.stamp: Stamp | None = None
        self._known = known
        self._read = read or ReadOptions()
        self._format = "file"
        with self._reporting(1):
            if self.file is None:
                self._content: Content = contents or b""
            else:
                self._content, self.stamp = _load(self.file)
            self._format = format_of(self._content)
            self._pages = self._open()
        self.page_count = self._pages.count

    @lazy_property
    def digest(self) -> str:
        """The SHA-256, in hexadecimal, of the bytes that the pages are decoded from."""
        import hashlib

        if self._known and self._known[0] == self.stamp and not isinstance(self._content, bytes):
            return self._known[1]
        return hashlib.sha256(self._content).hexdigest()

    def read(self, page: int, crop: Crop | None = None) -> Scan:
        """Read one page, counted from 1. A `crop` takes the place of the one in the options."""
        with self._reporting(page):
            if not 1 <= page <= self.page_count:
                raise UnreadableScanError(f"no such page: the file has {self.page_count}")
            grey = self._pages.decode(page - 1)
            if isinstance(self._content, mmap.mmap):
                self._content.madvise(mmap.MADV_DONTNEED)
            return cropped(Scan(grey, self.file, page), crop or self._read.crop)

    def close(self) -> None:
        self._pages.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _open(self) -> _Pages:
        if self._format == "TIFF":
            from hwfast.scans.tiff import TiffPages

            return TiffPages(self._content, self._read)
        if self._format == "PDF":
            from hwfast.scans.pdf import PdfPages

            return PdfPages(self.file, self._content, self._read)
        decoder = self._format.lower() if self._format in ("PNG", "JPEG") else "pillow"
        return _OnePage(decoder, self._content, self._read)

    @contextmanager
    def _reporting(self, page: int) -> Iterator[None]:
        try:
            yield
        except ImportError:
            raise
        except Exception as error:  # each decoder has exceptions of its own
            raise UnreadableScanError(self._cause_of(error), self.file, page) from error

    def _cause_of(self, error: Exception) -> str:
        if isinstance(error, PageError):
            return error.cause
        if isinstance(error, MemoryError):
            return "there is not enough memory to read it"
        if isinstance(error, OSError) and error.strerror:
            return error.strerror.lower()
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
        return scan._replace(grey=contiguous(scan.grey))
    height, width = scan.grey.shape
    top, left, bottom, right = crop.box(height, width)
    if top == bottom or left == right:
        cause = f"the crop holds none of the page's {width} x {height} pixels"
        raise UnreadableScanError(cause, scan.file, scan.page)
    origin = scan.origin[0] + top, scan.origin[1] + left
    grey = contiguous(scan.grey[top:bottom, left:right])
    return Scan(grey, scan.file, scan.page, origin, scan.whole_shape or (height, width))


def _load(file: str) -> tuple[Content, Stamp]:
    status = os.stat(file)  # noqa: PTH116
    if stat.S_ISDIR(status.st_mode):
        os.scandir(file).close()  # raises if a search had to leave this folder out
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableScanError("not a regular file")
    with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
        if status.st_size <= _LARGEST_READ:
            return stream.readall(), stamp_of(status)
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY), stamp_of(status)
