"""Reads pages again to examine them, and only if they are still the pages that were scored."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple, Protocol

from hwfast.batch.sources import Source, content_digest, stamp_and_digest
from hwfast.errors import PageError
from hwfast.explanation.samples import Sample
from hwfast.gallery import Gallery
from hwfast.page import Page
from hwfast.page_hands import main_hand
from hwfast.results import EnrolledPage, PageResult
from hwfast.scans import Crop, ReadOptions, Scan, ScanFile, contents_of, cropped, to_scan

_MOST_KEPT = 16  # samples, each with all of its pixels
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
    def __hash__(self) -> int: ...


class Missing(NamedTuple):
    """A page that cannot be shown, and why."""

    file: str | None
    page: int
    cause: str


class Samples:
    """Hashes each file once, and keeps the last few pages.

    `read` and `sources` are those of the query. An enrolled page is read as `gallery` read it.
    """

    def __init__(
        self, gallery: Gallery | None, read: ReadOptions, sources: Sequence[Source] = ()
    ) -> None:
        self._gallery, self._read, self._sources = gallery, read, sources
        self._hashed = cache(stamp_and_digest)
        self.of = lru_cache(_MOST_KEPT)(self._reread)

    def digest(self, page: Scored) -> str:
        if page.digest or page.file is None:
            return page.digest
        try:
            return self._hashed(page.file)[1]
        except OSError:
            return ""

    def _reread(self, page: Scored) -> Sample | Missing:
        try:
            scan, dpi = self._scan(page)
        except (FileNotFoundError, NotADirectoryError):
            return Missing(page.file, page.page, "the file has been moved or deleted")
        except OSError as error:
            return Missing(page.file, page.page, f"the file cannot be read: {error.strerror}")
        except PageError as error:
            return Missing(page.file, page.page, error.cause)
        found = Page(scan)
        # A gallery may have overruled the turn.
        is_overruled = isinstance(page, PageResult) and page.turn == (found.turn + 180) % 360
        return Sample(scan, main_hand(found.turned_round() if is_overruled else found), dpi)

    def _scan(self, page: Scored) -> tuple[Scan, float | None]:
        source: str | bytes | None = page.file
        if source is None:
            if not (isinstance(page, PageResult) and page.source < len(self._sources)):
                raise PageError("it was given from memory, not as a file")
            given = self._sources[page.source]
            if (source := contents_of(given)) is None:
                return _from_memory(given, page), None
        digest, known = self.digest(page), self._hashed(source) if isinstance(source, str) else None
        if known and known[1] != digest:
            raise PageError(_CHANGED)
        with ScanFile(source, self._options(page), known) as scans:
            if digest and scans.digest != digest:
                raise PageError(_CHANGED)
            scan = scans.read(page.page)
            return scan, scans.stated_dpi(scan)

    def _options(self, page: Scored) -> ReadOptions:
        regions = self._read.regions
        if isinstance(page, EnrolledPage) and self._gallery is not None:
            regions = self._gallery.regions_of(page)
        try:
            return ReadOptions(page.crop, None, self._read.max_pixels, regions)
        except ValueError:
            raise PageError(f"it was read with the regions in {regions}, which is gone") from None


def _from_memory(given: Source, page: Scored) -> Scan:
    if isinstance(given, Page):
        raise PageError("it was given as a Page, which keeps no picture")
    scan = given if isinstance(given, Scan) else to_scan(given)
    if page.digest and content_digest(scan) != page.digest:
        raise PageError("the pixels are not those that were scored")
    return cropped(scan, page.crop)
