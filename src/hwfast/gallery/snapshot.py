"""A gallery as it stood at one moment, read piece by piece as answers need it."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwfast import __version__
from hwfast.gallery import catalogue
from hwfast.gallery.database import Database
from hwfast.gallery.fitted import Reference
from hwfast.gallery.schema import DamageError, pack, typed, unpack
from hwfast.gallery.settings import check_method
from hwfast.matching.embeddings import LazyDescriptions
from hwfast.methods.base import Description, Method
from hwfast.results import EnrolledPage

_ARRAY = "dtype, shape, checksum, data"

# Stored with the model: the rows that its numbers stand for.
_PAGE_IDS, _WRITER_IDS = "gallery.page_ids", "gallery.writer_ids"


class SupersededError(Exception):
    """A piece that had not yet been read has since left the file; take a new snapshot."""


class Snapshot:
    """Numbers pages and writers as `reference` does: in order of enrolment, from 0."""

    def __init__(self, database: Database, method: Method) -> None:
        self._database = database
        self._method = method
        self._reference: Reference | None = None
        self.has_unsaved_model = False
        self._arrays: Mapping[str, NDArray[Any]]
        with database.reading() as sql:
            check_method(database, sql, method)
            self.revision = catalogue.revision(sql)
            writers = catalogue.writer_names(sql)
            self.writers = list(writers.values())
            self.writer_numbers = {name: number for number, name in enumerate(self.writers)}
            if names := _model_names(sql):
                self._arrays = _StoredModel(database, self.revision, names)
                self._reference = Reference(method, self._arrays, self.descriptions)
                writer_ids = _read_array(sql, _WRITER_IDS)
            else:
                page_ids, self._labels = _read_pages(sql).T
                writer_ids = np.unique(self._labels[self._labels >= 0])
                self._arrays = {_PAGE_IDS: page_ids, _WRITER_IDS: writer_ids}
            if writer_ids.tolist() != list(writers):  # scores would go to the wrong names
                raise DamageError("its pages and its writers disagree")
        self.is_empty = not names and not len(page_ids)

    @property
    def reference(self) -> Reference:
        """The stored model, or else one fitted now. No lock is held while it is fitted."""
        if self._reference is None:
            numbers = np.searchsorted(self._arrays[_WRITER_IDS], self._labels)
            writers = np.where(self._labels >= 0, numbers, -1)
            self._reference = Reference.fit(self._method, self.descriptions(), writers)
            self.has_unsaved_model = True
        return self._reference

    def store(self) -> None:
        """Keep the model for later queries, unless the gallery has changed since the snapshot."""
        arrays = {**self.reference.arrays, **self._arrays}
        rows = [(name, __version__, *pack(array)) for name, array in arrays.items()]
        self.has_unsaved_model = False  # one try is enough
        with self._database.writing() as sql:
            if catalogue.revision(sql) == self.revision and not _model_names(sql):
                sql.execute("DELETE FROM model")
                sql.executemany("INSERT INTO model VALUES (?, ?, ?, ?, ?, ?)", rows)

    def descriptions(self) -> Sequence[Description]:
        return LazyDescriptions(
            partial(_read_descriptions, self._database, self.revision), self._arrays[_PAGE_IDS]
        )

    def pages(self, numbers: NDArray[np.intp]) -> list[EnrolledPage]:
        ids = self._arrays[_PAGE_IDS][numbers].tolist()
        with self._database.reading() as sql:
            try:
                return [catalogue.find_pages(sql, "pages.id = ?", id_)[id_] for id_ in ids]
            except KeyError:
                raise _absence(sql, self.revision) from None


def _read_pages(sql: sqlite3.Connection) -> NDArray[np.intp]:
    """Each page's id and its writer's, or -1."""
    rows = sql.execute("SELECT id, ifnull(writer, -1) FROM pages ORDER BY id")
    return np.fromiter((typed(row, int, int) for row in rows), np.dtype((np.intp, 2)))


def _read_array(sql: sqlite3.Connection, name: str) -> NDArray[Any]:
    row = sql.execute(f"SELECT {_ARRAY} FROM model WHERE name = ?", (name,)).fetchone()
    return unpack(*typed(row))


def _model_names(sql: sqlite3.Connection) -> list[str]:
    """Another version's model counts as none: what its arrays mean is that version's affair."""
    rows = sql.execute("SELECT name FROM model WHERE fitted_by = ?", (__version__,))
    return [typed(row, str)[0] for row in rows]


def _absence(sql: sqlite3.Connection, revision: int) -> Exception:
    if catalogue.revision(sql) == revision:
        return DamageError("part of a page's record is missing")
    return SupersededError()


class _StoredModel(Mapping[str, NDArray[Any]]):
    def __init__(self, database: Database, revision: int, names: list[str]) -> None:
        self._database = database
        self._revision = revision
        self._arrays: dict[str, NDArray[Any] | None] = dict.fromkeys(names)

    def __getitem__(self, name: str) -> NDArray[Any]:
        array = self._arrays[name]
        if array is None:
            with self._database.reading() as sql:
                if catalogue.revision(sql) != self._revision or not _model_names(sql):
                    raise SupersededError
                array = self._arrays[name] = _read_array(sql, name)
        return array

    def __contains__(self, name: object) -> bool:
        return name in self._arrays

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


def _read_descriptions(database: Database, revision: int, ids: list[int]) -> list[Description]:
    """A description never changes and its id is never reused, so later enrolments do no harm."""
    query = f"SELECT {_ARRAY} FROM descriptions WHERE id = ?"
    with database.reading() as sql:
        rows = [sql.execute(query, (id_,)).fetchone() for id_ in ids]
        if None in rows:
            raise _absence(sql, revision)
        return [unpack(*row) for row in rows]
