"""The half of a gallery that keeps pages: opening, enrolling, listing, removing and renaming."""

import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self, Unpack

from hwfast.batch import Failed, Sources, file_digest
from hwfast.errors import GalleryError
from hwfast.gallery import catalogue
from hwfast.gallery.answers import Answerer
from hwfast.gallery.database import Database
from hwfast.gallery.enrolling import admit_pages
from hwfast.gallery.settings import check_method, is_current, open_method
from hwfast.gallery.snapshot import Snapshot
from hwfast.gallery.sources import BatchOptions, Writers, describe, label_sources, writer_name
from hwfast.results import Admission, Conflict, EnrolledPage, Enrolment
from hwfast.scans import ReadOptions, find_scans


class Store:
    def __init__(
        self,
        path: str | os.PathLike[str],
        method: str | None = None,
        *,
        create: bool = True,
        **options: Any,
    ) -> None:
        """Open a gallery, making it if there is none and `create` allows.

        `method` and its `options` are fixed by the first page enrolled. Those left out are taken
        from the file, and asking for others raises GalleryError.
        """
        self.path = Path(path)
        self._database = Database(path)
        self._snapshot: Snapshot | None = None
        self._owes_fit = False
        try:
            self.method = open_method(self._database, method, options, create=create)
        except BaseException:
            self._database.close()
            raise

    def __repr__(self) -> str:
        return f"{type(self).__name__}({os.fspath(self.path)!r}, {self.method.name!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._owes_fit &= kind is None  # Ctrl-C must not wait for a fit
        self.close()

    def close(self) -> None:
        """Fit, if this object changed the pages, and let go of the file."""
        try:
            if self._owes_fit:
                self.fit()
        finally:
            self._owes_fit, self._snapshot = False, None
            self._database.close()

    def fit(self) -> None:
        """Bring the stored model up to date now. Closing does so, and so does any query."""
        self._owes_fit = False
        with self._database.reading() as sql:
            can_fit = is_current(self._database, sql, self.method)
        if can_fit:
            self._answerer().fit()

    def enroll(
        self, sources: Sources, writers: Writers = None, **batch: Unpack[BatchOptions]
    ) -> Enrolment:
        """Add pages. Those that the gallery has already are known by content, and add nothing.

        `writers` has one for each source, or is one name for all. A page whose writer is None
        is enrolled for `search` alone. With no `writers`, a folder's subfolders name them.
        """
        statuses: Counter[str] = Counter()
        conflicts, failed = [], []
        for result in self.iter_enroll(sources, writers, **batch):
            if isinstance(result, Admission):
                statuses[result.status] += 1
            elif isinstance(result, Conflict):
                conflicts.append(result)
            else:
                failed.append(result)
        counts = statuses["added"], statuses["already enrolled"], statuses["labelled"]
        return Enrolment(*counts, tuple(conflicts), tuple(failed))

    def iter_enroll(
        self, sources: Sources, writers: Writers = None, **batch: Unpack[BatchOptions]
    ) -> Iterator[Admission | Conflict | Failed]:
        """Enrol as the iterator is consumed, giving each page's result once it is on disk."""
        labelled = label_sources(sources, writers)
        crop = (batch.get("read") or ReadOptions()).crop
        with self._database.reading() as sql:
            check_method(self._database, sql, self.method)

        def known(digest: str, page: int) -> bool:
            with self._database.reading() as sql:
                return bool(catalogue.find_scan(sql, digest, page, crop))

        scans = (scan for _, scan, _ in labelled)
        pages = (
            (page._replace(source=labelled[page.source][0]), labelled[page.source][2])
            for page in describe(scans, self.method, batch, known)
        )
        self._owes_fit = True
        return admit_pages(self._database, self.method, pages, crop)

    def writers(self) -> dict[str, int]:
        """Each writer's number of pages, by name."""
        with self._database.reading() as sql:
            return catalogue.page_counts(sql)

    def pages(self, writer: str | None = None) -> list[EnrolledPage]:
        """A writer's pages, or all pages, in order of enrolment."""
        with self._database.reading() as sql:
            if writer is None:
                return list(catalogue.find_pages(sql).values())
            return list(catalogue.find_pages(sql, "writer = ?", self._id(sql, writer)).values())

    def remove(self, *writers: str, scans: Iterable[str | os.PathLike[str]] = ()) -> int:
        """Erase writers, and the pages of `scans`, from the file. Gives the number of pages.

        Scans are files or folders, recognised by path or by content. If anything named is not in
        the gallery, nothing is removed.
        """
        digests = {f: file_digest(f) if Path(f).is_file() else None for f in find_scans(scans)}
        with self._database.writing() as sql:
            pages: set[int] = set()
            for writer in writers:
                pages.update(catalogue.find_pages(sql, "writer = ?", self._id(sql, writer)))
            if digests:
                pages.update(self._pages_of_files(sql, digests))
            if not pages:
                return 0
            catalogue.remove_pages(sql, pages)
            catalogue.drop_writers_without_pages(sql)
            catalogue.note_change(sql)
        self._owes_fit, self._snapshot = True, None
        try:
            self._database.rewrite()
        except GalleryError as error:
            raise GalleryError(
                f"{error}. The pages were removed and overwritten, but the file was not rebuilt"
            ) from error
        return len(pages)

    def rename(self, old: str, new: str, *, merge: bool = False) -> None:
        """Rename a writer. Joining the pages to another writer's needs `merge`."""
        new = writer_name(new)
        with self._database.writing() as sql:
            writer, namesake = self._id(sql, old), catalogue.find_writer(sql, new)
            if namesake in (None, writer):
                catalogue.rename_writer(sql, writer, new)
                catalogue.note_change(sql, keep_model=True)
                return
            if not merge:
                raise self._database.error(f"already has a writer {new}; --merge joins the two")
            catalogue.label_pages(sql, catalogue.find_pages(sql, "writer = ?", writer), new)
            catalogue.drop_writers_without_pages(sql)
            catalogue.note_change(sql)
        self._owes_fit = True

    def _id(self, sql: sqlite3.Connection, writer: str) -> int:
        found = catalogue.find_writer(sql, writer_name(writer))
        if found is None:
            raise self._database.error(f"has no writer {writer}")
        return found

    def _pages_of_files(self, sql: sqlite3.Connection, digests: dict[str, str | None]) -> set[int]:
        by_path_or_digest: dict[str | None, set[int]] = defaultdict(set)
        for id_, page in catalogue.find_pages(sql).items():
            by_path_or_digest[page.file].add(id_)
            by_path_or_digest[page.digest].add(id_)
        pages: set[int] = set()
        for file, digest in digests.items():
            found = by_path_or_digest[catalogue.absolute(file)] | by_path_or_digest[digest or ""]
            if not found:
                raise self._database.error(f"has no page of {file}")
            pages |= found
        return pages

    def _answerer(self) -> Answerer:
        """Answers from the gallery as it is now, reusing what earlier queries have read."""
        snapshot = self._snapshot
        with self._database.reading() as sql:
            revision = catalogue.revision(sql)
        if snapshot is None or snapshot.revision != revision:
            snapshot = self._snapshot = Snapshot(self._database, self.method)
        return Answerer(self._database, self.method, snapshot)
