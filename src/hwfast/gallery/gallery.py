"""The Gallery: it keeps pages, and answers questions from them."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, Unpack

import numpy as np

from hwfast.batch import BatchOptions, Source, Sources, Writers, describe_pages
from hwfast.batch.sources import Document, writer_name
from hwfast.decisions.open_set import (
    DEFAULT_FALSE_ACCEPT_RATE,
    FEWEST_WRITERS,
    check_false_accept_rate,
)
from hwfast.errors import GalleryError, is_from_signal_handler
from hwfast.gallery import answers
from hwfast.gallery.database import Database, Tables
from hwfast.gallery.enrolling import admit_pages, find_sought, seek
from hwfast.gallery.file import GalleryFile
from hwfast.gallery.fitted import FittedGallery, Part
from hwfast.gallery.settings import Settings, record_of
from hwfast.gallery.snapshot import Snapshot
from hwfast.matching.embeddings import Vectors
from hwfast.methods import DEFAULT_METHOD, METHOD_NAMES, Method, MethodChoice, Options, make_method
from hwfast.results import (
    Admission,
    ClaimCheck,
    Conflict,
    Described,
    EmbeddedPage,
    EnrolledPage,
    Enrolment,
    Failed,
    GroupedPage,
    Identification,
    Outcome,
    SearchResult,
    Verification,
)
from hwfast.scans import ReadOptions
from hwfast.scans.content import PathName

DEFAULT_TOP = 5

_Answer = TypeVar("_Answer")
_EMPTY = "has no pages; enrol some first"
_NAMING: tuple[Part, ...] = ("ranking", "open_set")


class Gallery:
    """Known writers' pages in one SQLite file, and the questions that they answer.

        with Gallery("writers.db") as gallery:
            gallery.enroll(paths, writers)
            gallery.identify(other_paths)

    Sources are files, folders, files' bytes, open files, arrays, Pillow images or Pages. A query
    gives a result for each page, in order, with a `hwfast.Failed` for one that is blank or
    unreadable. Each `iter_` twin gives the same results as they come, in constant memory. All take
    the options of `hwfast.batch.describe_pages`.

    Threads and forked children may share one Gallery, and programs may share one file.
    """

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
        chosen = {**({"preset": preset} if preset else {}), **(options or {}), **more_options}
        self._settings = Settings(self._file, method, chosen)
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
        method = self._current_method()

        def known(document: Document, page: int, digest: str) -> Described | None:
            with self._database.reading() as tables:
                for id_ in tables.find_scan(digest, page, document.crop):
                    if (description := tables.description(id_)) is not None:
                        return document.described(page, digest, None, description)
            return None

        batch["digests"] = True
        # The XML may have changed, so such pages are read again, and the new reading stays.
        regions = (batch.get("read") or ReadOptions()).regions
        pages = describe_pages(sources, method, writers, known=None if regions else known, **batch)
        self._database.create(record_of(method))
        self._owes_fit = True
        return admit_pages(self._database, self._settings, method, pages, regions=regions)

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

        chosen = {**({"preset": preset} if preset else {}), **(options or {})}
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

    def identify(
        self,
        sources: Sources,
        *,
        top: int = DEFAULT_TOP,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        per: Literal["page", "document"] = "page",
        **batch: Unpack[BatchOptions],
    ) -> list[Identification | Failed]:
        """Name each page's writer, or nobody, and list the `top` candidates.

        `false_accept_rate` is the share of strangers' pages that may be given a name.
        `per="document"` pools the pages of each file into one `DocumentIdentification`.
        """
        rate = false_accept_rate
        return list(self.iter_identify(sources, top=top, false_accept_rate=rate, per=per, **batch))

    def iter_identify(
        self,
        sources: Sources,
        *,
        top: int = DEFAULT_TOP,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        per: Literal["page", "document"] = "page",
        **batch: Unpack[BatchOptions],
    ) -> Iterator[Identification | Failed]:
        limits = _check_top(top), check_false_accept_rate(false_accept_rate)
        if per == "page":
            fitted = self._with_writers(*_NAMING)
            answer = self._guarded(answers.identify, fitted, *limits)
            return answers.page_by_page(self._queries(fitted, sources, None, batch), answer)
        if per != "document":
            raise ValueError(f"per must be 'page' or 'document', not {per!r}")
        fitted = self._with_writers(*_NAMING, "document_context")
        pooled = self._guarded(answers.identify_document, fitted, *limits)
        return answers.document_by_document(self._queries(fitted, sources, None, batch), pooled)

    def verify(self, first: Source, second: Source, **batch: Unpack[BatchOptions]) -> Verification:
        """Weigh whether two pages share a writer, who need not be enrolled.

        The gallery is the reference population. Raises GalleryError if it is too small for that,
        and PageError unless each side has exactly one written page.
        """
        method = self._prepared().fitted.method
        batch["digests"] = True
        pair = answers.one_page_a_side(describe_pages([first, second], method, **batch))
        fitted = self._prepared("ratios").fitted
        with self._database.reading() as tables:
            self._settings.check(tables, method)
            is_enrolled = any(tables.find_twin(page.description) for page in pair)
        return self._guarded(answers.verify, fitted)(pair, is_enrolled)

    def check_claims(
        self,
        sources: Sources,
        writers: Writers = None,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        **batch: Unpack[BatchOptions],
    ) -> list[ClaimCheck | Failed]:
        """Check each page against the writer that it is claimed to be by, given as to `enroll`.

        A page with no claim, or whose claimed writer is not enrolled, fails.
        """
        rate = false_accept_rate
        return list(self.iter_check_claims(sources, writers, false_accept_rate=rate, **batch))

    def iter_check_claims(
        self,
        sources: Sources,
        writers: Writers = None,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        **batch: Unpack[BatchOptions],
    ) -> Iterator[ClaimCheck | Failed]:
        rate = check_false_accept_rate(false_accept_rate)
        fitted = self._with_writers(*_NAMING)
        answer = self._guarded(answers.check_claims, fitted, DEFAULT_TOP, rate)
        return answers.page_by_page(self._queries(fitted, sources, writers, batch), answer)

    def search(
        self,
        sources: Sources,
        *,
        top: int = DEFAULT_TOP,
        exclude_self: bool = False,
        **batch: Unpack[BatchOptions],
    ) -> list[SearchResult | Failed]:
        """Find the `top` enrolled pages that are most like each page, labelled or not.

        `exclude_self` passes over the page itself, which is known by its content.
        """
        return list(self.iter_search(sources, top=top, exclude_self=exclude_self, **batch))

    def iter_search(
        self,
        sources: Sources,
        *,
        top: int = DEFAULT_TOP,
        exclude_self: bool = False,
        **batch: Unpack[BatchOptions],
    ) -> Iterator[SearchResult | Failed]:
        top, snapshot = _check_top(top), self._prepared("index")
        if exclude_self:
            batch["digests"] = True
        pages = self._queries(snapshot.fitted, sources, None, batch, is_search=True)
        return answers.page_by_page(
            pages, self._guarded(answers.search, snapshot, top, exclude_self)
        )

    def embed(self, sources: Sources, **batch: Unpack[BatchOptions]) -> Vectors:
        """A unit vector for each page, as rows in order. Their dot products are `search`'s scores.

        Every page must have its row, so one that is blank or unreadable raises PageError.
        `iter_embed` goes past those, and tells which page each vector is of.
        """
        return answers.as_rows(self.iter_embed(sources, **batch))

    def iter_embed(
        self, sources: Sources, **batch: Unpack[BatchOptions]
    ) -> Iterator[EmbeddedPage | Failed]:
        fitted = self._prepared("index").fitted
        pages = self._queries(fitted, sources, None, batch, is_search=True)
        return answers.page_by_page(pages, self._guarded(answers.embed, fitted))

    def cluster(
        self,
        sources: Sources,
        *,
        false_accept_rate: float = DEFAULT_FALSE_ACCEPT_RATE,
        **batch: Unpack[BatchOptions],
    ) -> list[GroupedPage | Failed]:
        """Group pages by hand. A group that matches an enrolled writer takes the name."""
        rate = check_false_accept_rate(false_accept_rate)
        fitted = self._prepared(*_NAMING, "pile_context").fitted
        pages = list(self._queries(fitted, sources, None, batch))
        return self._guarded(answers.cluster, fitted, rate)(pages)

    def distributions(
        self, against: Literal["writers", "pages"] = "writers"
    ) -> tuple[Vectors, Vectors]:
        """Samples of held-out scores for the same writer and for others. Either may be empty.

        "writers" are on the scale of `identify` and `check_claims`, "pages" on that of `verify`.
        """
        if against not in ("writers", "pages"):
            raise ValueError(f"against must be 'writers' or 'pages', not {against!r}")
        if len(self._prepared().fitted.writers) < FEWEST_WRITERS:
            return np.empty(0, np.float32), np.empty(0, np.float32)
        if against == "pages":
            ratios = self._prepared("ratios").fitted.parts["ratios"]
            return ratios.same, ratios.different
        same, different = self._prepared("held_out").fitted.parts["held_out"]
        return same, different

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

    def _queries(
        self,
        fitted: FittedGallery,
        sources: Sources,
        writers: Writers,
        batch: BatchOptions,
        *,
        is_search: bool = False,
    ) -> Iterator[Outcome]:
        can_score = is_search or bool(fitted.writers)
        pages = describe_pages(sources, fitted.method, writers, both_ways=can_score, **batch)
        scores_of = fitted.whitened_similarities if is_search else fitted.evidence
        return map(self._guarded(answers.right_way_up, scores_of), pages)

    def _with_writers(self, *parts: Part) -> FittedGallery:
        fitted = self._prepared(*parts).fitted
        if not fitted.writers:
            raise self._file.error("has no page with a writer, so it can only be searched")
        return fitted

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


def cluster(
    sources: Sources,
    method: MethodChoice = DEFAULT_METHOD,
    *,
    options: Options = None,
    preset: str | None = None,
    **batch: Unpack[BatchOptions],
) -> list[GroupedPage | Failed]:
    """Group pages by hand, with no gallery. A page that matches nothing gets a group of its own."""
    chosen = make_method(method, options, preset=preset)
    pages = list(describe_pages(sources, chosen, **batch))
    return answers.cluster(FittedGallery(chosen), DEFAULT_FALSE_ACCEPT_RATE, pages)


def _check_top(top: int) -> int:
    if not isinstance(top, Integral) or top < 1:
        raise ValueError(f"top must be a whole number from 1, not {top!r}")
    return top
