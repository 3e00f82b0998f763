"""Keeps the descriptions of an unfinished run beside its output, so that a rerun can use them.

A description is found by the content of its page and by everything that shaped it, so it cannot be
stale: a file or option that has changed simply finds none. What is done with the descriptions, such
as matching them with a gallery, is done afresh in each run. The journal is an SQLite file, and only
a cache: a full disk or damage costs the chance to resume, and nothing else.
"""

import sqlite3
import zlib
from contextlib import suppress
from functools import lru_cache, partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

import hwfast
from hwfast.batch.sources import Document
from hwfast.batch.work import Describer
from hwfast.errors import HwfastError, PageError
from hwfast.output import companion, is_stream
from hwfast.page_hands import DescribedHand, HandSearch, MainHand
from hwfast.results import Described
from hwfast.scans import Crop, ReadOptions
from hwfast.scans.finding import PathName

# The lock is held until the end. The log survives a kill without waiting for the disk.
_OPENING = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;
PRAGMA trusted_schema = OFF; BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS descriptions (key TEXT PRIMARY KEY, turn, checksum, npy);
COMMIT"""
_MOST_FILES_AT_ONCE = 1 << 14


class Journal:
    """A context manager. The journal is deleted if the block ends without error.

    Attributes:
        resumed: How many pages it has supplied.
    """

    def __init__(self, output: PathName) -> None:
        self.resumed = 0
        self._path = companion(output, "journal")
        self._sql = None
        if is_stream(output):
            return
        try:
            # A second try follows the deletion of a damaged journal.
            self._sql = _open(self._path, output) or _open(self._path, output)
        except OSError as error:
            raise HwfastError(f"{output}: cannot be written: {error.strerror}") from None

    def notebook(
        self, method: Describer, read: ReadOptions, hands: HandSearch
    ) -> "Notebook | None":
        """The part of the journal for pages described in this way."""
        versions = hwfast.__version__, getattr(method, "version", None)
        settings = *versions, method, read.max_pixels, hands
        return None if self._sql is None else Notebook(self, self._sql, repr(settings), read)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        if self._sql is not None:
            first = None
            with suppress(sqlite3.Error):
                first = self._sql.execute("SELECT 1 FROM descriptions LIMIT 1").fetchone()
            self._sql.close()
            if error is None or first is None:
                _delete(self._path)


class Notebook:
    def __init__(
        self, journal: Journal, sql: sqlite3.Connection, settings: str, read: ReadOptions
    ) -> None:
        self._journal = journal
        self._sql = sql
        self._settings = settings
        # Kept from before the page is read, so that newer XML never vouches for older work.
        self._regions_digest = lru_cache(_MOST_FILES_AT_ONCE)(read.regions_digest)
        self._last_old_row = 0  # what this run notes is no resumption, even if a file comes twice
        with suppress(sqlite3.Error):
            (self._last_old_row,) = sql.execute("SELECT max(rowid) FROM descriptions").fetchone()

    def recall(self, document: Document, page: int, digest: str) -> Described | None:
        query = "SELECT turn, checksum, npy FROM descriptions WHERE key = ? AND rowid <= ?"
        with suppress(sqlite3.Error, TypeError, PageError):  # its task reports bad XML
            key = self._key(document.file, digest, page, document.crop)
            for turn, checksum, npy in self._sql.execute(query, (key, self._last_old_row)):
                if checksum == zlib.crc32(npy):
                    self._journal.resumed += 1
                    return document.described(page, digest, turn, *_unpack(npy))
        return None

    def note(self, page: Described) -> None:
        data = _pack(page)
        with suppress(sqlite3.Error, PageError):
            key = self._key(page.file, page.digest, page.page, page.crop)
            row = key, page.turn, zlib.crc32(data), data
            self._sql.execute("REPLACE INTO descriptions VALUES (?, ?, ?, ?)", row)

    def _key(self, file: str | None, digest: str, page: int, crop: Crop | None) -> str:
        import hashlib

        shaped_by = self._settings, digest, page, crop, self._regions_digest(file)
        return hashlib.sha256(repr(shaped_by).encode()).hexdigest()


def _pack(page: Described) -> bytes:
    """Arrays end to end: the description, then those of each hand, with an empty one for None."""
    npy = BytesIO()
    for array in page.description, *chain.from_iterable(page.hands):
        np.lib.format.write_array(npy, np.empty(0) if array is None else array, allow_pickle=False)
    return npy.getvalue()


def _unpack(data: bytes) -> MainHand:
    npy = BytesIO(data)
    read = partial(np.lib.format.read_array, npy, allow_pickle=False)
    description, hands = read(), []
    while npy.tell() < len(data):
        rows, boxes, own = read(), read(), read()
        hands.append(DescribedHand(rows, boxes, own if own.size else None))
    return MainHand(description, tuple(hands))


def _open(path: Path, output: PathName) -> sqlite3.Connection | None:
    """Gives None, and leaves no file, if there was none that SQLite could use."""
    if path.is_symlink():
        path.unlink()
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    sql = None
    try:
        sql = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        sql.executescript(_OPENING)
    except sqlite3.Error as error:
        if sql is not None:
            sql.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise HwfastError(f"{output}: another run is writing it") from None
        _delete(path)
        return None
    return sql


def _delete(path: Path) -> None:
    for file in path, Path(f"{path}-wal"):
        file.unlink(missing_ok=True)
