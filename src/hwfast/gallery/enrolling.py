"""Puts described pages into a gallery, a few at a time, so that a killed run loses little."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from typing import Literal

from hwfast.batch import Described, Failed, Known, Outcome
from hwfast.gallery import catalogue
from hwfast.gallery.database import Database
from hwfast.gallery.settings import claim_method
from hwfast.methods.base import Method
from hwfast.results import Admission, Conflict, page_of
from hwfast.scans import Crop

_SECONDS_A_COMMIT = 0.25
_MOST_PAGES_A_COMMIT = 512


def admit_pages(
    database: Database,
    method: Method,
    pages: Iterable[tuple[Outcome, str | None]],
    crop: Crop | None,
) -> Iterator[Admission | Conflict | Failed]:
    """Store pages under their writers. A page is on disk by the time that its result is given."""
    for block in _commits(pages):
        with database.writing() as sql:
            claim_method(database, sql, method)
            results = [
                page if isinstance(page, Failed) else _admit(sql, page, writer, crop)
                for page, writer in block
            ]
            if any(isinstance(r, Admission) and r.status != "already enrolled" for r in results):
                catalogue.note_change(sql)
        yield from results


def _commits(
    pages: Iterable[tuple[Outcome, str | None]],
) -> Iterator[list[tuple[Outcome, str | None]]]:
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
    sql: sqlite3.Connection, page: Described | Known, writer: str | None, crop: Crop | None
) -> Admission | Conflict:
    found = catalogue.find_scan(sql, page.digest, page.page, crop)
    status: Literal["added", "already enrolled", "labelled"] = "already enrolled"
    if not found and isinstance(page, Described):
        found = catalogue.find_twin(sql, page)
        if not found:
            catalogue.add_page(sql, page, writer, crop)
            status = "added"
    for id_, enrolled in found.items():
        if writer is None:
            writer = enrolled.writer
        elif enrolled.writer is None:
            catalogue.label_pages(sql, [id_], writer)
            status = "labelled"
        elif enrolled.writer != writer:
            return Conflict(*page_of(page), writer, enrolled)
        is_same_file = (enrolled.digest, enrolled.page) == (page.digest, page.page)
        if is_same_file and page.file and not os.path.exists(enrolled.file or ""):  # noqa: PTH110
            catalogue.move_page(sql, id_, page.file)
    return Admission(*page_of(page), writer, status)
