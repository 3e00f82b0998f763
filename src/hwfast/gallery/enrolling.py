"""Knows a scan in a gallery by its content: to enrol it once, and to find it for removal."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from hwfast.batch.sources import Document, Sources, content_digest, each_document, each_source
from hwfast.gallery.database import Database, Tables
from hwfast.gallery.file import GalleryFile, recorded_path
from hwfast.gallery.settings import Settings
from hwfast.lazy import lazy_property
from hwfast.methods import Method
from hwfast.results import Admission, Conflict, Described, EnrolledPage, Failed, Outcome
from hwfast.scans import Crop, ReadOptions, file_digest

_SECONDS_A_COMMIT = 0.25
_MOST_PAGES_A_COMMIT = 512


def admit_pages(
    database: Database,
    settings: Settings,
    method: Method,
    pages: Iterable[Outcome],
    *,
    regions: str | None = None,
    relabel: bool = False,
) -> Iterator[Admission | Conflict | Failed]:
    """Store pages a few at a time, so that a killed run loses little, then give their results.

    A page that was read with `regions` takes the place of an enrolled one described otherwise.
    """
    claimed: set[int] | None = set() if relabel else None
    for block in _commits(pages):
        with database.writing() as tables:
            if database.file.stamp() is None:  # deleted meanwhile
                raise database.file.missing()
            settings.record(tables, method)
            results = [
                p if isinstance(p, Failed) else _admit(tables, p, regions, claimed) for p in block
            ]
            if any(isinstance(r, Admission) and r.status != "already enrolled" for r in results):
                if relabel:
                    tables.drop_writers_without_pages()
                tables.note_change()
        yield from results


def _commits(pages: Iterable[Outcome]) -> Iterator[list[Outcome]]:
    block = []
    due = time.monotonic() + _SECONDS_A_COMMIT
    for page in pages:
        block.append(page)
        if len(block) == _MOST_PAGES_A_COMMIT or time.monotonic() >= due:
            yield block
            block, due = [], time.monotonic() + _SECONDS_A_COMMIT
    if block:
        yield block


def _admit(
    tables: Tables, page: Described, regions: str | None, claimed: set[int] | None
) -> Admission | Conflict:
    """`claimed` is None, or if pages may be relabelled, those that this run has given a writer.

    They are not moved again, or a scan given twice would go to whichever writer came last.
    """

    def may_move(id_: int) -> bool:
        return claimed is not None and id_ not in claimed

    def claim(id_: int) -> None:
        if claimed is not None and page.writer is not None:
            claimed.add(id_)

    found = tables.find_scan(page.digest, page.page, page.crop)
    for id_, enrolled in list(found.items()) if regions else ():
        is_its_writer = page.writer in (None, enrolled.writer) or enrolled.writer is None
        if (is_its_writer or may_move(id_)) and not tables.find_twin(page.description):
            tables.remove_pages([id_])
            page, found = replace(page, writer=page.writer or enrolled.writer), {}
    found = found or tables.find_twin(page.description)
    if not found:
        claim(id_ := tables.add_page(page))
        if regions:
            tables.set_regions(id_, regions)
        return Admission(*page.place, page.writer, "added")
    writer = page.writer
    status: Literal["already enrolled", "labelled", "relabelled"] = "already enrolled"
    for id_, enrolled in found.items():
        if writer is None:
            writer = enrolled.writer
        elif enrolled.writer != writer:
            if enrolled.writer is not None and not (page.writer and may_move(id_)):
                return Conflict(*page.place, writer, enrolled)
            tables.label_pages([id_], writer)
            status = "labelled" if enrolled.writer is None else "relabelled"
        claim(id_)
        is_same_file = (enrolled.digest, enrolled.page) == (page.digest, page.page)
        if is_same_file and regions:
            tables.set_regions(id_, regions)
        if is_same_file and page.file and not os.path.exists(enrolled.file or ""):  # noqa: PTH110
            tables.move_page(id_, page.file)
    return Admission(*page.place, writer, status)


class StoredPages:
    """Finds pages by the path that they were enrolled from, to label them without their scans."""

    def __init__(self, database: Database, read: ReadOptions) -> None:
        self._database, self._read = database, read

    def of_gone_file(self, document: Document) -> list[Described]:
        file = document.file
        if file is None or document.writer is None or "\0" in file or os.path.exists(file):  # noqa: PTH110
            return []
        wanted = [
            (id_, page)
            for id_, page in self._by_file.get(recorded_path(file), ())
            if page.crop == document.crop
            and document.page in (None, page.page)
            and self._read.selects(page.page)
        ]
        with self._database.reading() as tables:
            return [
                document.described(page.page, page.digest, None, description)
                for id_, page in wanted
                if (description := tables.description(id_)) is not None
            ]

    @lazy_property
    def _by_file(self) -> dict[str | None, list[tuple[int, EnrolledPage]]]:
        by_file = defaultdict(list)
        with self._database.reading() as tables:
            for id_, page in tables.pages().items():
                by_file[page.file].append((id_, page))
        return by_file


class Sought(NamedTuple):
    """A scan to remove. A page is of it if it has one of the `marks`, and the number if given."""

    name: str
    marks: list[str]
    """Its path and its digest."""
    page: int | None
    crop: Crop | None


def seek(scans: Sources) -> list[Sought | EnrolledPage]:
    sought: list[Sought | EnrolledPage] = []
    for index, source in enumerate(each_source(scans)):
        if isinstance(source, EnrolledPage):
            sought.append(source)
            continue
        for (_, file, page, crop, _), content in each_document([source], None, ReadOptions()):
            marks = [recorded_path(file)] if file else []
            if not isinstance(content, str):
                marks.append(content_digest(content))
            elif Path(content).is_file():
                marks.append(file_digest(content))
            sought.append(Sought(file or f"source {index}", marks, page, crop))
    return sought


def find_sought(tables: Tables, sought: list[Sought | EnrolledPage], file: GalleryFile) -> set[int]:
    """The ids of the scans' pages. Raises GalleryError for a scan that has none."""
    pages = tables.pages() if sought else {}
    by_mark: dict[str | None, list[int]] = defaultdict(list)
    for id_, page in pages.items():
        by_mark[page.file].append(id_)
        by_mark[page.digest].append(id_)
    ids: set[int] = set()
    for scan in sought:
        if isinstance(scan, EnrolledPage):
            name = scan.file or scan.digest
            found = list(tables.find_scan(scan.digest, scan.page, scan.crop))
        else:
            name = scan.name
            found = [
                id_
                for mark in scan.marks
                for id_ in by_mark[mark]
                if scan.page in (None, pages[id_].page) and scan.crop in (None, pages[id_].crop)
            ]
        if not found:
            raise file.error(f"has no page of {name}")
        ids.update(found)
    return ids
