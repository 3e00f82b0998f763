"""Describes a gallery's pages again from their scans, all or nothing.

New descriptions wait in a nameless file, with no lock held, and one transaction puts them all in
place. So others use the gallery meanwhile, and a kill leaves it as it was, with nothing beside it.
The price is that an interrupted conversion starts again.
"""

import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, tee
from pathlib import Path
from typing import IO, Any, NamedTuple

from hwfast.batch import BatchOptions, describe_pages
from hwfast.batch.sources import content_digest
from hwfast.errors import ConversionError, HwfastError, PageError, is_from_signal_handler
from hwfast.gallery.database import Database, Tables
from hwfast.gallery.settings import record_of
from hwfast.lazy import PAGES_A_READ, lazy_property
from hwfast.methods import Method
from hwfast.page import Page
from hwfast.results import EnrolledPage, Failed
from hwfast.scans import LabelledScan, ReadOptions, file_digest, read_scan
from hwfast.scans.finding import PathName, as_paths, walk
from hwfast.text import counted, printable

_CHANGED = "has changed since it was enrolled"
_ADVICE = "Say where moved scans are (--look-in), or remove these pages (gallery remove --scan)."


class _Located(NamedTuple):
    """An enrolled page, and how to read it today."""

    id: int
    page: EnrolledPage
    file: str
    digest: str
    """Of that file. A page that was enrolled as a `Page` or a `Scan` has that of its pixels."""
    regions: str | None


def convert_pages(
    database: Database, method: Method, look_in: PathName | Iterable[PathName], batch: BatchOptions
) -> int:
    """Raises ConversionError, and changes nothing, unless every page can be described."""
    conversion = _Conversion(database, method, _Finder(look_in), batch)
    with database.file.spool() as described:
        while True:
            # Scans are all found before any is described, so that a bad run fails early.
            with database.file.spool() as located:
                _write(located, conversion.locate_new_pages())
                conversion.check()
                _write(described, conversion.describe(_read(located)))
                conversion.check()
            with database.writing() as tables:
                if not tables.pages_after(conversion.last_id, 1):  # none were enrolled meanwhile
                    return conversion.put_in_place(tables, _read(described))


class _Finder:
    """Finds a page's scan: where it was recorded, or else by its content in other folders."""

    def __init__(self, folders: PathName | Iterable[PathName]) -> None:
        self._folders = as_paths(folders)
        for folder in self._folders:
            if not Path(folder).exists():
                raise HwfastError(f"{folder}: no such folder to look in")
        self._digest = lru_cache(PAGES_A_READ)(_digest)  # once for the pages of a file

    def find(self, page: EnrolledPage, read: ReadOptions) -> tuple[str, str]:
        """The file and its digest. Raises PageError if there is none."""
        cause = "came from memory, so it has no path"
        if page.file is not None:
            try:
                digest = self._digest(page.file)
                if digest == page.digest:
                    return page.file, digest
                if page.digest not in self._by_digest and _has_pixels(page.file, page, read):
                    return page.file, digest
                cause = _CHANGED
            except PageError as error:
                cause = error.cause
        if page.digest not in self._by_digest:
            raise PageError(cause)
        return self._by_digest[page.digest], page.digest

    @lazy_property
    def _by_digest(self) -> dict[str, str]:
        files: dict[str, str] = {}
        for folder in self._folders:
            for file in walk(folder):
                with suppress(PageError):
                    files.setdefault(_digest(file), file)
        return files


class _Conversion:
    def __init__(
        self, database: Database, method: Method, finder: _Finder, batch: BatchOptions
    ) -> None:
        self.last_id = 0
        self._database = database
        self._method = method
        self._finder = finder
        self._batch = batch
        self._read = batch.get("read") or ReadOptions()
        if self._read.crop or self._read.pages:
            raise ValueError("a conversion keeps each page's number and crop; give neither")
        self._causes: dict[tuple[int, EnrolledPage], str] = {}
        self._done = 0

    def locate_new_pages(self) -> Iterator[_Located]:
        """Those enrolled since the last call: ids only grow."""
        while True:
            with self._database.reading() as tables:
                pages = tables.pages_after(self.last_id, PAGES_A_READ)
                folders = [self._read.regions or tables.regions(id_) for id_ in pages]
            if not pages:
                return
            for (id_, page), folder in zip(pages.items(), folders, strict=True):
                self.last_id = id_
                try:
                    yield _Located(id_, page, *self._finder.find(page, self._with(folder)), folder)
                except PageError as error:
                    self._causes[id_, page] = error.cause

    def describe(self, pages: Iterable[_Located]) -> Iterator[tuple[_Located, Any]]:
        report = self._batch.get("progress")
        for folder, group in groupby(pages, lambda one: one.regions):
            sent, awaited = tee(group)
            scans = (LabelledScan(one.file, None, one.page.page, one.page.crop) for one in sent)
            batch = self._batch | BatchOptions(read=self._with(folder), digests=True, progress=None)
            with closing(describe_pages(scans, self._method, hands="several", **batch)) as outcomes:
                for outcome, one in zip(outcomes, awaited, strict=True):
                    if isinstance(outcome, Failed):
                        self._causes[one.id, one.page] = outcome.error.cause
                    elif outcome.digest != one.digest:
                        self._causes[one.id, one.page] = _CHANGED
                    else:
                        yield one, outcome.description
                    if report is not None:
                        report(self._done)
                    self._done += 1

    def check(self) -> None:
        """Raise for the pages that have failed, unless they have been removed since."""
        with self._database.reading() as tables:
            causes = {
                page: why for (id_, page), why in self._causes.items() if _has(tables, id_, page)
            }
        self._causes = {}
        if causes:
            summary = f"not converted, since {counted(len(causes), 'page')} cannot be described:"
            lines = (
                f"  {printable(_name(page))}: {printable(why)}" for page, why in causes.items()
            )
            message = "\n".join([str(self._database.file.error(summary)), *lines, _ADVICE])
            raise ConversionError(message, causes)

    def put_in_place(self, tables: Tables, described: Iterable[tuple[_Located, Any]]) -> int:
        count = 0
        for one, description in described:
            if _has(tables, one.id, one.page):  # or else it was removed meanwhile
                count += 1
                tables.set_description(one.id, description)
                if one.file != one.page.file:
                    tables.move_page(one.id, one.file)
                if one.regions is not None:
                    tables.set_regions(one.id, one.regions)
        if count != tables.page_count() or self._database.file.stamp() is None:
            raise self._database.file.error("not converted, since it was replaced meanwhile")
        tables.set_method(record_of(self._method))
        return count

    def _with(self, regions: str | None) -> ReadOptions:
        try:
            return ReadOptions(max_pixels=self._read.max_pixels, regions=regions)
        except ValueError:
            cause = f"was enrolled with the regions in {regions}, which is gone; see --regions"
            raise PageError(cause) from None


def _digest(file: str) -> str:
    try:
        if not Path(file).is_file():
            raise PageError("is missing")
        return file_digest(file)
    except OSError as error:
        if is_from_signal_handler(error):
            raise
        raise PageError(f"cannot be read: {error.strerror}") from None


def _has_pixels(file: str, page: EnrolledPage, read: ReadOptions) -> bool:
    """Whether the file gives the `Scan` or `Page` that was enrolled in its name."""
    try:
        scan = read_scan(file, page.page, read)
    except PageError:
        return False
    return page.digest == content_digest(scan) or page.digest == content_digest(Page(scan))


def _has(tables: Tables, id_: int, page: EnrolledPage) -> bool:
    """An id is not enough, since another gallery may have taken this one's place."""
    now = tables.page(id_)
    return now is not None and replace(now, file=page.file, writer=page.writer) == page


def _name(page: EnrolledPage) -> str:
    name = page.file or f"{page.digest[:12]} by {page.writer or 'no writer'}"
    return name if page.page == 1 else f"{name}, page {page.page}"


def _write(spool: IO[bytes], items: Iterable[object]) -> None:
    """Pickles are safe here, since no other program can name the file."""
    for item in items:
        pickle.dump(item, spool)


def _read(spool: IO[bytes]) -> Iterator[Any]:
    end = spool.seek(0, os.SEEK_END)
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)
