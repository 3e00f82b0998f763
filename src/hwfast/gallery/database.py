"""All of a gallery's SQL: its tables, taking turns at them, and saying what went wrong.

The file uses a rollback journal, not a write-ahead log. So it is one whole file at rest, opens in
a read-only folder, and keeps no removed data in a log. The price is that a writer and a reader
exclude each other, so no transaction is held while pages are described, fitted or matched.
docs/gallery.md describes the format.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwfast import __version__
from hwfast.gallery.arrays import DamageError, pack, unpack
from hwfast.gallery.file import NO_GALLERY, READ_ONLY, GalleryFile, recorded_path
from hwfast.lazy import at_fork
from hwfast.matching.embeddings import Model
from hwfast.results import Described, EnrolledPage
from hwfast.scans import Crop, Stamp

APPLICATION_ID = int.from_bytes(b"hwfa")
FORMAT_VERSION = 1

# Opening a gallery compares its tables with this text, so any change to it is a new format.
TABLES = (
    """CREATE TABLE gallery (
    method TEXT NOT NULL,
    method_version INTEGER NOT NULL,
    options TEXT NOT NULL,
    revision INTEGER NOT NULL)""",
    """CREATE TABLE writers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE)""",
    """CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    writer INTEGER REFERENCES writers,
    file TEXT,
    page INTEGER NOT NULL,
    digest TEXT NOT NULL,
    crop TEXT NOT NULL,
    UNIQUE (digest, page, crop))""",
    """CREATE TABLE descriptions (
    id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    dtype TEXT NOT NULL,
    shape TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    data BLOB NOT NULL)""",
    """CREATE TABLE model (
    name TEXT PRIMARY KEY,
    fitted_by TEXT NOT NULL,
    dtype TEXT NOT NULL,
    shape TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    data BLOB NOT NULL)""",
    "CREATE INDEX pages_by_writer ON pages (writer)",
    "CREATE INDEX descriptions_by_checksum ON descriptions (checksum)",
)

# Made when first needed. A reader that does not know it loses nothing.
_REGIONS = """CREATE TABLE regions (
    id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    folder TEXT NOT NULL)"""

# Temporary tables stay in memory, since the system's temporary folder is no place for them.
_SETTINGS = """
PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY"""
_ARRAY = "dtype, shape, checksum, data"
_TEXT_OR_NONE = (str, NoneType)

_SECONDS_TO_WAIT = 120
_SECONDS_A_TRY = 0.2  # SQLite cannot hear Ctrl-C while it waits
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened or changed; check its permissions and its folder's",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. What was stored before is whole",
    sqlite3.SQLITE_IOERR: "cannot be read or written; the disk may be full or failing",
    sqlite3.SQLITE_NOTADB: NO_GALLERY,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_TOOBIG: "cannot hold an array of over a gigabyte",
}

# SQLite keeps its record of file locks in the process. A child forked in the middle of another
# thread's transaction would inherit a lock that is never released, so a fork waits its turn too.
_turn = threading.Lock()
at_fork(before=_turn.acquire, after_in_parent=_turn.release, after_in_child=_turn.release)


class MethodRecord(NamedTuple):
    name: str
    version: int
    options: str
    """A JSON object."""


class Database:
    """Any thread or forked child may use it. Its errors are GalleryErrors that name the file.

    While there is no file it reads as empty, if `may_be_missing`, and only `create` makes one.
    """

    def __init__(self, file: GalleryFile, *, may_be_missing: bool = False) -> None:
        self.file = file
        self._may_be_missing = may_be_missing
        self._connection: sqlite3.Connection | None = None
        self._connected_to: tuple[int, Stamp | None] | None = None
        self._connections = self._transactions = 0
        self._is_checked = self.is_closed = False

    @property
    def is_unused(self) -> bool:
        """Whether there is no file, and nothing has been asked since the first look for one."""
        return self._transactions == 1 and not self.is_closed and self.file.stamp() is None

    def reading(self) -> AbstractContextManager["Tables"]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager["Tables"]:
        return self._transaction("BEGIN EXCLUSIVE")

    def create(self, method: MethodRecord) -> None:
        """Make the file, unless there is one."""
        if self._may_be_missing and self.file.stamp() is None:
            with self._explaining(), self.file.new() as draft, _turn, closing(_open(draft)) as sql:
                sql.execute("PRAGMA journal_mode = OFF")
                _lay_out(sql)
                sql.execute("INSERT INTO gallery VALUES (?, ?, ?, 0)", method)

    def rebuild(self) -> None:
        """Build the file anew, so that no stray copy of a deleted row stays in it.

        A plain VACUUM would keep its copy in the system's temporary folder; this one lies beside.
        """
        with self.writing() as tables:
            sql = tables.sql
            try:
                sql.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the lock past the commit
                sql.commit()
                with self.file.scratch() as copy:
                    sql.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(copy)])
                    with closing(_open(copy)) as rebuilt:
                        rebuilt.backup(sql)
            finally:
                sql.execute("PRAGMA locking_mode = NORMAL")
                sql.execute("BEGIN EXCLUSIVE")  # whose end lets go of the lock and the journal

    def close(self) -> None:
        with _turn:
            self.is_closed = True
            self._disconnect()

    @contextmanager
    def _transaction(self, opening: str) -> Iterator["Tables"]:
        self._transactions += 1
        deadline = time.monotonic() + _SECONDS_TO_WAIT
        with self._explaining():
            while True:
                with _turn:
                    sql = self._connect()
                    try:
                        if self._begin(sql, opening, deadline):
                            yield Tables(sql, self._connections)
                            sql.commit()
                            if opening != "BEGIN":
                                self._note_own_change()
                            return
                    finally:
                        sql.rollback()
                time.sleep(0.001)  # lets this program's other threads have a turn

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self.file.error(_CAUSES.get(_code(error), f"is damaged: {error}")) from error
        except UnicodeDecodeError as error:  # SQLite's message quoted damaged text
            raise self.file.error("is damaged: its tables are unreadable") from error

    def _begin(self, sql: sqlite3.Connection, opening: str, deadline: float) -> bool:
        """Take the lock, or return False if another program has it and there is time to wait."""
        try:
            sql.execute(opening)
            (application,) = sql.execute("PRAGMA application_id").fetchone()
        except sqlite3.OperationalError as error:
            if _code(error) == sqlite3.SQLITE_BUSY and time.monotonic() < deadline:
                return False
            raise
        if application != APPLICATION_ID:
            raise self.file.error(NO_GALLERY)
        (version,) = sql.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise self.file.error(
                f"has the newer format {version}, and this hwfast reads format {FORMAT_VERSION};"
                " upgrade hwfast"
            )
        if not self._is_checked:  # other tables than ours, and triggers, would run a stranger's SQL
            found = sql.execute("SELECT type, sql FROM sqlite_master").fetchall()
            if not set(TABLES) <= {text for _, text in found} or "trigger" in dict(found):
                raise DamageError("its tables have been altered")
            self._is_checked = True
        return True

    def _connect(self) -> sqlite3.Connection:
        """Connect anew after any change but our own: the file may now be another gallery."""
        if self.is_closed:
            raise self.file.error("has been closed")
        stamp = self.file.stamp()
        if self._connection is None or self._connected_to != (os.getpid(), stamp):
            self._disconnect()
            if stamp is None and not self._may_be_missing:
                raise self.file.missing()
            self._connection = _open(stamp and self.file.path)
            if stamp is None:
                _lay_out(self._connection)
                self._connection.execute("INSERT INTO gallery VALUES ('', 0, '{}', 0)")
            self._connected_to, self._is_checked = (os.getpid(), stamp), False
            self._connections += 1
        return self._connection

    def _note_own_change(self) -> None:
        _, before = self._connected_to or (0, None)
        if before and (now := self.file.stamp()) and now[:2] == before[:2]:  # device and inode
            self._connected_to = os.getpid(), now

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()  # in a forked child the parent's, which holds no lock
        self._connection = self._connected_to = None


class Tables:
    """The gallery within one transaction. Pages and writers are known by their ids."""

    def __init__(self, sql: sqlite3.Connection, connection: int) -> None:
        self.sql = sql
        self._connection = connection

    def version(self) -> tuple[int, int]:
        """Differs after every change that could alter an answer."""
        return self._connection, self._one("SELECT revision FROM gallery", int)[0]

    def note_change(self, *, keep_model: bool = False) -> None:
        """The model goes in the transaction that outdates it, so a stored model is never stale."""
        self.sql.execute("UPDATE gallery SET revision = revision + 1")
        if not keep_model:
            self.drop_model()

    def method(self) -> MethodRecord:
        query = "SELECT method, method_version, options FROM gallery"
        return MethodRecord(*self._one(query, str, int, str))

    def set_method(self, method: MethodRecord) -> None:
        self.sql.execute("UPDATE gallery SET method = ?, method_version = ?, options = ?", method)
        self.note_change()

    def writers(self) -> dict[int, str]:
        """In order of id, which is the order in which a model numbers them."""
        names = dict(self.sql.execute("SELECT id, name FROM writers ORDER BY id"))
        if set(map(type, names.values())) - {str}:
            raise DamageError("a writer's name is not text")
        return names

    def page_counts(self) -> dict[str, int]:
        rows = self.sql.execute(
            "SELECT name, (SELECT count(*) FROM pages WHERE writer = writers.id)"
            " FROM writers ORDER BY name"
        )
        return dict(_typed(row, str, int) for row in rows)

    def find_writer(self, name: str) -> int | None:
        query = "SELECT id FROM writers WHERE name = CAST(? AS TEXT)"
        row = self.sql.execute(query, [_as_text(name)]).fetchone()
        return None if row is None else int(_typed(row, int)[0])

    def rename_writer(self, writer: int, name: str) -> None:
        query = "UPDATE writers SET name = CAST(? AS TEXT) WHERE id = ?"
        self.sql.execute(query, (_as_text(name), writer))

    def has_pages(self) -> bool:
        return self.sql.execute("SELECT 1 FROM pages LIMIT 1").fetchone() is not None

    def pages(self, writer: int | None = None) -> dict[int, EnrolledPage]:
        return self._pages("1") if writer is None else self._pages("writer = ?", writer)

    def page(self, id_: int) -> EnrolledPage | None:
        return self._pages("pages.id = ?", id_).get(id_)

    def pages_after(self, id_: int, most: int) -> dict[int, EnrolledPage]:
        following = "pages.id IN (SELECT id FROM pages WHERE id > ? ORDER BY id LIMIT ?)"
        return self._pages(following, id_, most)

    def page_count(self) -> int:
        return int(self._one("SELECT count(*) FROM pages", int)[0])

    def find_scan(self, digest: str, page: int, crop: Crop | None) -> dict[int, EnrolledPage]:
        return self._pages("digest = ? AND page = ? AND crop = ?", digest, page, _crop_text(crop))

    def find_twin(self, description: NDArray[Any]) -> dict[int, EnrolledPage]:
        """The page with this very description: the same pixels, saved in another way."""
        stored = pack(description)
        twin = "pages.id IN (SELECT id FROM descriptions WHERE checksum = ? AND data = ?)"
        return self._pages(twin, stored.checksum, stored.data)

    def find_page(self, id_: int, checksum: int) -> EnrolledPage | None:
        same = "pages.id = (SELECT id FROM descriptions WHERE id = ? AND checksum = ?)"
        return self._pages(same, id_, checksum).get(id_)

    def page_keys(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each page's id and checksum, which tell it from any other, and its writer's id or -1."""
        ids, writers = self._pairs("SELECT id, ifnull(writer, -1) FROM pages ORDER BY id").T
        keys = self._pairs("SELECT id, checksum FROM descriptions ORDER BY checksum")  # its index
        keys = keys[keys[:, 0].argsort()]
        if not np.array_equal(keys[:, 0], ids):
            raise DamageError("part of a page's record is missing")
        return keys, writers

    def description(self, id_: int, checksum: int | None = None) -> NDArray[Any] | None:
        row = self.sql.execute(f"SELECT {_ARRAY} FROM descriptions WHERE id = ?", [id_]).fetchone()
        return unpack(*row) if row is not None and checksum in (None, row[2]) else None

    def add_page(self, page: Described) -> int:
        place = (_stored_path(page.file), page.page, page.digest, _crop_text(page.crop))
        added = self.sql.execute(
            "INSERT INTO pages VALUES (NULL, ?, CAST(? AS TEXT), ?, ?, ?)",
            (self._add_writer(page.writer), *place),
        )
        row = added.lastrowid, *pack(page.description)
        self.sql.execute("INSERT INTO descriptions VALUES (?, ?, ?, ?, ?)", row)
        return int(_typed(row, int)[0])

    def label_pages(self, pages: Iterable[int], writer: str) -> None:
        id_ = self._add_writer(writer)
        self.sql.executemany("UPDATE pages SET writer = ? WHERE id = ?", ((id_, p) for p in pages))

    def move_page(self, page: int, file: str) -> None:
        query = "UPDATE pages SET file = CAST(? AS TEXT) WHERE id = ?"
        self.sql.execute(query, (_stored_path(file), page))

    def regions(self, page: int) -> str | None:
        """The folder of XML that the page was read with, if any."""
        query = "SELECT folder FROM regions WHERE id = ?"
        row = self._has_regions() and self.sql.execute(query, [page]).fetchone()
        return str(_typed(row, str)[0]) if row else None

    def set_regions(self, page: int, folder: str) -> None:
        if not self._has_regions():
            self.sql.execute(_REGIONS)
        self.sql.execute(
            "REPLACE INTO regions VALUES (?, CAST(? AS TEXT))", (page, _as_text(folder))
        )

    def set_description(self, page: int, description: NDArray[Any]) -> None:
        query = f"UPDATE descriptions SET ({_ARRAY}) = (?, ?, ?, ?) WHERE id = ?"
        self.sql.execute(query, (*pack(description), page))

    def remove_pages(self, pages: Iterable[int]) -> None:
        self.sql.executemany("DELETE FROM pages WHERE id = ?", ((page,) for page in pages))

    def drop_writers_without_pages(self) -> None:
        self.sql.execute(
            "DELETE FROM writers WHERE NOT EXISTS (SELECT 1 FROM pages WHERE writer = writers.id)"
        )

    def has_model(self) -> bool:
        """Another version's model counts as none: what its arrays mean is that version's affair."""
        query = "SELECT 1 FROM model WHERE fitted_by = ? LIMIT 1"
        return self.sql.execute(query, [__version__]).fetchone() is not None

    def model(self, part: str) -> Model:
        query = f"SELECT name, {_ARRAY} FROM model WHERE name GLOB ?"
        rows = (_typed(row, str) for row in self.sql.execute(query, [f"{part}.*"]))
        return {name.partition(".")[2]: unpack(*array) for name, *array in rows}

    def drop_model(self) -> None:
        self.sql.execute("DELETE FROM model")

    def store_model(self, parts: dict[str, Model]) -> None:
        for part, model in parts.items():
            rows = ((f"{part}.{name}", __version__, *pack(one)) for name, one in model.items())
            self.sql.executemany("REPLACE INTO model VALUES (?, ?, ?, ?, ?, ?)", rows)

    def _has_regions(self) -> bool:
        query = "SELECT sql FROM sqlite_master WHERE name = 'regions' COLLATE NOCASE"
        found = self.sql.execute(query).fetchone()
        if found not in (None, (_REGIONS,)):
            raise DamageError("its tables have been altered")
        return found is not None

    def _add_writer(self, name: str | None) -> int | None:
        if name is None:
            return None
        query = "INSERT OR IGNORE INTO writers (name) VALUES (CAST(? AS TEXT))"
        self.sql.execute(query, [_as_text(name)])
        return self.find_writer(name)

    def _pages(self, where: str, *values: Any) -> dict[int, EnrolledPage]:
        """The pages that meet a condition, in order of enrolment."""
        query = (
            "SELECT pages.id, file, page, digest, name, crop FROM pages"
            f" LEFT JOIN writers ON writer = writers.id WHERE {where} ORDER BY pages.id"
        )
        pages = {}
        for row in self.sql.execute(query, values):
            id_, file, page, digest, writer, text = _typed(
                row, int, _TEXT_OR_NONE, int, str, _TEXT_OR_NONE, str
            )
            try:
                crop = Crop.parse(text) if text else None
            except ValueError as error:
                raise DamageError(error) from None
            pages[id_] = EnrolledPage(file, page, digest, writer, crop)
        return pages

    def _one(self, query: str, *types: Any) -> Any:
        return _typed(self.sql.execute(query).fetchone(), *types)

    def _pairs(self, query: str) -> NDArray[np.int64]:
        rows = (_typed(row, int, int) for row in self.sql.execute(query))
        return np.fromiter(rows, np.dtype((np.int64, 2)))


def _open(path: Path | None) -> sqlite3.Connection:
    sql = sqlite3.connect(
        f"{path.as_uri()}?mode=rw" if path else ":memory:",  # read-only if need be; never creates
        timeout=_SECONDS_A_TRY,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
    )
    sql.text_factory = lambda text: text.decode(errors="surrogateescape")
    sql.executescript(_SETTINGS)
    return sql


def _lay_out(sql: sqlite3.Connection) -> None:
    sql.executescript(
        "PRAGMA page_size = 2048; BEGIN;"  # larger pages pad a description by a fifth
        f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        f"{';'.join(TABLES)}; COMMIT"
    )


def _typed(row: Any, *types: Any) -> Any:
    """Pass on a row whose values have these types; SQLite lets any column hold any type."""
    if row is None or not all(map(isinstance, row, types)):
        raise DamageError("a row is missing or holds the wrong kind of value")
    return row


def _as_text(name: str) -> bytes:
    """A parameter for CAST(? AS TEXT), which lets undecodable file names into the file."""
    return name.encode(errors="surrogateescape")


def _stored_path(file: str | None) -> bytes | None:
    return None if file is None else _as_text(recorded_path(file))


def _crop_text(crop: Crop | None) -> str:
    return ",".join(str(float(edge)) for edge in crop or ())  # as `Crop.parse` gives it back


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
