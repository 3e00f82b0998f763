"""Opens a gallery, changes its pages and writers, and keeps its model up to date."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar, Unpack

from hwfast.batch import BatchOptions, Sources, Writers, describe_pages
from hwfast.batch.sources import Document, writer_name
from hwfast.errors import GalleryError, is_from_signal_handler
from hwfast.gallery.database import Database, Tables
from hwfast.gallery.enrolling import StoredPages, admit_pages, find_sought, seek
from hwfast.gallery.file import GalleryFile
from hwfast.gallery.fitted import FittedGallery, Part
from hwfast.gallery.settings import Settings, record_of
from hwfast.gallery.snapshot import Snapshot
from hwfast.methods import METHOD_NAMES, Method, MethodChoice, Options
from hwfast.results import (
    Admission,
    Conflict,
    Described,
    EnrolledPage,
    Enrolment,
    Failed,
)
from hwfast.scans import ReadOptions
from hwfast.scans.content import PathName

_Answer = TypeVar("_Answer")
_EMPTY = "has no pages; enrol some first"


class GalleryKeeper:
    """All of a `Gallery` but the questions that it answers."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        method: MethodChoice | None = None,
        *,
        create: bool = True,
        options: Options = None,
        preset: str | None = None,
        **more_options: Any,
    ) -> None:
        """Open a gallery. If there is none and `create` allows, enrolling makes it.

        `method` and its options of describing are fixed by the first page enrolled: those left out
        are taken from the file, and asking for others raises GalleryError. Other options of fitting
        cost a refit, which `enroll` and `fit` keep.
        """
        self.path = Path(path)
        self._file = GalleryFile(path)
        self._database = Database(self._file, may_be_missing=create)
        self._settings = Settings(self._file, method, _with_preset(options, preset) | more_options)
        self._method: Method | None = None
        self._snapshot: Snapshot | None = None
        self._owes_fit = False
        try:
            with self._database.reading() as tables:
                if not self._settings.is_foreign(tables):
                    self._method = self._settings.method(tables)
            if self._file.stamp() is None:
                self._file.check_folder()
        except BaseException:
            self._database.close()
            raise

    @property
    def method(self) -> Method:
        """The method, with its options."""
        if self._method is None or not (self._database.is_closed or self._file.stamp() is None):
            with self._database.reading() as tables:  # another program may have converted it
                self._method = self._settings.method(tables)
        return self._method

    def __repr__(self) -> str:
        name = self._method and self._method.name
        return f"{type(self).__name__}({os.fspath(self.path)!r}, {name!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if kind is not None:  # Ctrl-C must not wait for a fit
            self._database.close()
        self.close()

    def close(self) -> None:
        """Fit, if this object changed the pages, and let go of the file.

        A new gallery is made now, empty, if it was opened only for that.
        """
        try:
            if self._owes_fit and not self._database.is_closed:
                self.fit()
            elif self._database.is_unused:
                self._database.create(record_of(self.method))
        finally:
            self._snapshot = None
            self._database.close()

    def fit(self) -> None:
        """Bring the stored model up to date now. Closing does so, and so does any query."""
        self._owes_fit = False
        with self._database.reading() as tables:
            if not tables.has_pages() or self._settings.is_foreign(tables):
                return
            method = self._settings.method(tables)
            if tables.method().version != method.version:
                return
            is_recorded = self._settings.is_recorded(tables, method)
        if not is_recorded:
            with self._database.writing() as tables:
                self._settings.record(tables, method)
        self._fitted_snapshot(()).store()

    def enroll(
        self,
        sources: Sources,
        writers: Writers = None,
        *,
        relabel: bool = False,
        **batch: Unpack[BatchOptions],
    ) -> Enrolment:
        """Add pages. Those that the gallery has already are known by content, and add nothing.

        `writers` has one for each source, or is one name for all. A page whose writer is None
        is enrolled for `search` alone. With no `writers`, a folder's subfolders name them.
        A page that is enrolled under another writer is a conflict, or with `relabel` is moved.
        """
        statuses: Counter[str] = Counter()
        conflicts, failed = [], []
        for result in self.iter_enroll(sources, writers, relabel=relabel, **batch):
            if isinstance(result, Admission):
                statuses[result.status] += 1
            elif isinstance(result, Conflict):
                conflicts.append(result)
            else:
                failed.append(result)
        counts = statuses["added"], statuses["already enrolled"], statuses["labelled"]
        return Enrolment(
            *counts, tuple(conflicts), tuple(failed), relabelled=statuses["relabelled"]
        )

    def iter_enroll(
        self,
        sources: Sources,
        writers: Writers = None,
        *,
        relabel: bool = False,
        **batch: Unpack[BatchOptions],
    ) -> Iterator[Admission | Conflict | Failed]:
        """Enrol as the iterator is consumed, giving each page's result once it is on disk."""
        method = self._current_method()

        def known(document: Document, page: int, digest: str) -> Described | None:
            with self._database.reading() as tables:
                for id_ in tables.find_scan(digest, page, document.crop):
                    if (description := tables.description(id_)) is not None:
                        return document.described(page, digest, None, description)
            return None

        batch["digests"] = True
        # The XML may have changed, so such pages are read again, and the new reading stays.
        read = batch.get("read") or ReadOptions()
        regions = read.regions
        stored = None if regions else StoredPages(self._database, read).of_gone_file
        pages = describe_pages(
            sources,
            method,
            writers,
            known=None if regions else known,
            stand_ins=stored,
            hands="several",
            **batch,
        )
        self._database.create(record_of(method))
        self._owes_fit = True
        return admit_pages(
            self._database, self._settings, method, pages, regions=regions, relabel=relabel
        )

    def page_count(self) -> int:
        """The number of pages."""
        with self._database.reading() as tables:
            return tables.page_count()

    def writers(self) -> dict[str, int]:
        """Each writer's number of pages, by name."""
        with self._database.reading() as tables:
            return tables.page_counts()

    def pages(self, writer: str | None = None) -> list[EnrolledPage]:
        """A writer's pages, or all pages, in order of enrolment."""
        with self._database.reading() as tables:
            return list(tables.pages(None if writer is None else self._id(tables, writer)).values())

    def remove(self, *writers: str, scans: Sources = ()) -> int:
        """Erase writers, and the pages of `scans`, from the file. Gives the number of pages.

        Scans are sources as `enroll` takes them, or items of `pages()`, and are recognised by path
        or by content. If anything named is not in the gallery, nothing is removed.
        """
        sought = seek(scans)
        with self._database.writing() as tables:
            pages = find_sought(tables, sought, self._file)
            for writer in writers:
                pages.update(tables.pages(self._id(tables, writer)))
            if not pages:
                return 0
            tables.remove_pages(pages)
            tables.drop_writers_without_pages()
            tables.note_change()
        self._owes_fit, self._snapshot = True, None
        try:
            self._database.rebuild()
        except GalleryError as error:
            raise GalleryError(
                f"{error}. The pages were removed and overwritten, but the file was not rebuilt"
            ) from error
        return len(pages)

    def rename(self, old: str, new: str, *, merge: bool = False) -> None:
        """Rename a writer. Joining the pages to another writer's needs `merge`."""
        new = writer_name(new)
        with self._database.writing() as tables:
            writer, namesake = self._id(tables, old), tables.find_writer(new)
            if namesake in (None, writer):
                tables.rename_writer(writer, new)
                tables.note_change(keep_model=True)
                return
            if not merge:
                raise self._file.error(f"already has a writer {new}; --merge joins the two")
            tables.label_pages(tables.pages(writer), new)
            tables.drop_writers_without_pages()
            tables.note_change()
        self._owes_fit = True

    def convert(
        self,
        method: MethodChoice | None = None,
        *,
        options: Options = None,
        preset: str | None = None,
        look_in: PathName | Iterable[PathName] = (),
        **batch: Unpack[BatchOptions],
    ) -> int:
        """Describe all pages again from their scans, by `method` or as before. Gives their number.

        Scans that have moved are sought by content in the folders `look_in`. If any page cannot be
        described, nothing is changed, and ConversionError names them all.
        """
        from hwfast.gallery.converting import convert_pages

        chosen = _with_preset(options, preset)
        asked = Settings(self._file, method, chosen)
        if method is None:
            asked = replace(self._settings, options=self._settings.options | chosen)
        with self._database.reading() as tables:
            if self._file.stamp() is None:
                raise self._file.missing()
            wanted = asked.wanted(tables)
        count = convert_pages(self._database, wanted, look_in, batch)
        self._settings = Settings(self._file, None if wanted.name in METHOD_NAMES else wanted, {})
        self._method, self._snapshot, self._owes_fit = wanted, None, True
        return count

    def fitted(self, *parts: Part) -> FittedGallery:
        """The numbers that answers are made from, for the parts of hwfast that explain them."""
        return self._prepared(*parts).fitted

    def regions_of(self, page: EnrolledPage) -> str | None:
        """The folder of ALTO or PAGE XML that an enrolled page was read with, if any."""
        with self._database.reading() as tables:
            ids = tables.find_scan(page.digest, page.page, page.crop)
            return next(map(tables.regions, ids), None)

    def _id(self, tables: Tables, writer: str) -> int:
        found = tables.find_writer(writer_name(writer))
        if found is None:
            raise self._file.error(f"has no writer {writer}")
        return found

    def _current_method(self) -> Method:
        with self._database.reading() as tables:
            self._method = method = self._settings.method(tables)
            self._settings.check(tables, method)
        return method

    def _prepared(self, *parts: Part) -> Snapshot:
        snapshot = self._fitted_snapshot(parts)
        with suppress(GalleryError):  # a read-only gallery still answers
            snapshot.store()
        return snapshot

    def _fitted_snapshot(self, parts: tuple[Part, ...]) -> Snapshot:
        """The gallery as it is now, with these parts; what earlier queries read is used again."""
        while True:
            with self._database.reading() as tables:
                snapshot = self._snapshot
                if snapshot is None or snapshot.version != tables.version():
                    snapshot = self._snapshot = self._new_snapshot(tables)
                snapshot.read(tables, parts)
            self._guarded(snapshot.fit)(parts)
            if not snapshot.is_torn:
                return snapshot

    def _new_snapshot(self, tables: Tables) -> Snapshot:
        self._snapshot = None
        if not tables.has_pages():
            is_missing = self._file.stamp() is None
            raise self._file.missing() if is_missing else self._file.error(_EMPTY)
        self._method = method = self._settings.method(tables)
        self._settings.check(tables, method)
        return Snapshot(self._database, tables, method, self._settings.is_recorded(tables, method))

    def _guarded(self, step: Callable[..., _Answer], *first: Any) -> Callable[..., _Answer]:
        """Arguments have been checked, but checksums do not stop a forged file."""

        def run(*rest: Any) -> _Answer:
            try:
                return step(*first, *rest)
            except (LookupError, TypeError, ValueError) as error:
                if is_from_signal_handler(error):
                    raise
                cause = f"either it is damaged or its method has a fault ({error!r})"
                raise self._file.error(f"gave no answer: {cause}") from error

        return run


def _with_preset(options: Options, preset: str | None) -> dict[str, Any]:
    return {**({"preset": preset} if preset else {}), **(options or {})}
