"""A gallery as it stood at one moment: read from its file, or fitted, before a question is put."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from hwfast.gallery.arrays import DamageError
from hwfast.gallery.database import Database, Tables
from hwfast.gallery.enrolled import MOST_PAGES_A_WRITER
from hwfast.gallery.fitted import WEIGHING, FittedGallery, Part
from hwfast.lazy import LazyList
from hwfast.matching.embeddings import Indices, Model, at_intervals
from hwfast.methods.base import Description, Method
from hwfast.results import Described, EnrolledPage

# Below this, indexing pages when asked is quick, and the index would outweigh the pages.
_FEWEST_PAGES_FOR_A_STORED_INDEX = 1000


class Snapshot:
    """Numbers pages and writers as `fitted` does: in order of enrolment, from 0.

    A fit reads descriptions a block at a time with no lock held, as the reader of a seqlock does.
    They never change, so enrolments meanwhile do no harm. If one has been removed, the snapshot
    `is_torn`, and must be thrown away.
    """

    def __init__(self, database: Database, tables: Tables, method: Method, is_own: bool) -> None:
        """`is_own` says that the file's model is for this method's options of fitting."""
        self.version = tables.version()
        self.is_torn = False
        self._database = database
        writers = tables.writers()
        self._writer_ids = np.fromiter(writers, np.int64)
        self._keys, writer_ids = tables.page_keys()
        self._check_writers(np.unique(writer_ids[writer_ids >= 0]))
        self._writers = np.where(writer_ids < 0, -1, self._writer_ids.searchsorted(writer_ids))
        self._stand_in = tables.description(int(self._keys[0, 0]))
        pages_of = partial(_pages_of, database, self._keys, self._writers)
        self.fitted = FittedGallery(method, list(writers.values()), pages_of)
        self._is_stored = is_own and tables.has_model()
        self._is_unsaved = is_own and not self._is_stored
        self._lacks_index = is_own
        if self._is_stored:
            self._check_writers(tables.model("gallery").get("writer_ids", ()))

    def read(self, tables: Tables, parts: Sequence[Part]) -> None:
        """Take the parts that the file has."""
        for part in parts if self._is_stored else ():
            if part not in self.fitted.parts:
                model = tables.model(part)
                if model or part in WEIGHING:
                    self.fitted.parts[part] = model
                    self._lacks_index &= part != "index"

    def fit(self, parts: Sequence[Part]) -> None:
        """Fit what `read` did not find, and all that `store` will keep."""
        parts = [*(WEIGHING if self._is_unsaved else ()), *parts]
        self.fitted.fit(parts, self.descriptions, self._writers)

    @property
    def descriptions(self) -> Sequence[Description]:
        """Of all pages, read as they are used."""
        return LazyList(self._descriptions, self._keys)

    def store(self) -> None:
        """Keep a new model for later queries, unless the gallery has changed since.

        The index joins it at the first search, so that enrolling does not wait for it.
        """
        if self._is_unsaved:
            self._is_unsaved = False  # one try is enough
            parts = {str(part): self.fitted.parts[part] for part in WEIGHING}
            self._write(parts | {"gallery": {"writer_ids": self._writer_ids}}, renews=True)
        is_large = len(self._keys) >= _FEWEST_PAGES_FOR_A_STORED_INDEX
        if self._lacks_index and is_large and "index" in self.fitted.parts:
            self._lacks_index = False
            self._write({"index": self.fitted.parts["index"]}, renews=False)

    def pages(self, numbers: Indices) -> list[EnrolledPage | None]:
        """Pages of the index as they are now: None for one that has been removed."""
        with self._database.reading() as tables:
            keys = self._keys[numbers].tolist()
            pages = [tables.find_page(*key) for key in keys]
            _refuse_replaced(self._database, tables, keys, pages)
        return pages

    def numbers_of(self, page: Described) -> list[int]:
        """Where the index has this very page, known as an enrolment would know it."""
        with self._database.reading() as tables:
            ids = tables.find_scan(page.digest, page.page, page.crop)
            for description in page.description, page.turned_round:
                ids |= {} if description is None else tables.find_twin(description)
        return [
            number for id_ in ids for number in np.flatnonzero(self._keys[:, 0] == id_).tolist()
        ]

    def _write(self, parts: dict[str, Model], *, renews: bool) -> None:
        with self._database.writing() as tables:
            if tables.version() == self.version:
                if renews:
                    tables.drop_model()
                if renews or tables.has_model():
                    tables.store_model(parts)

    def _descriptions(self, keys: list[list[int]]) -> list[Description]:
        with self._database.reading() as tables:
            found = [tables.description(*key) for key in keys]
            if any(one is None for one in found):
                if tables.version() == self.version:
                    raise DamageError("part of a page's record is missing")
                self.is_torn = True
        return [np.asarray(self._stand_in if one is None else one) for one in found]

    def _check_writers(self, ids: object) -> None:
        if not np.array_equal(np.asarray(ids), self._writer_ids):  # scores would get wrong names
            raise DamageError("its pages and its writers disagree")


def _pages_of(
    database: Database, keys: NDArray[np.int64], writers: Indices, writer: int
) -> list[Description]:
    """Some of a writer's pages, less any that have been removed since."""
    own = keys[writers == writer]
    chosen = own[at_intervals(len(own), MOST_PAGES_A_WRITER)].tolist()
    with database.reading() as tables:
        found = [tables.description(*key) for key in chosen]
        _refuse_replaced(database, tables, chosen, found)
    return [one for one in found if one is not None]


def _refuse_replaced(
    database: Database, tables: Tables, keys: list[list[int]], found: Sequence[object]
) -> None:
    for (id_, _), one in zip(keys, found, strict=True):
        if one is None and tables.description(id_) is not None:
            raise database.file.error("was converted or replaced during the query; ask again")
