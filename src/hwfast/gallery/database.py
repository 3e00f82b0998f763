"""A gallery's SQLite file: making it, taking turns at it, and saying what went wrong.

The file uses a rollback journal, not a write-ahead log. So it is one whole file at rest, opens in
a read-only folder, and keeps no removed data in a log. The price is that a writer and a reader
exclude each other, so no transaction is held while pages are described, fitted or matched.
"""

import os
import sqlite3
import stat
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from hwfast.errors import GalleryError
from hwfast.gallery.schema import APPLICATION_ID, FORMAT_VERSION, TABLES, DamageError

_SECONDS_TO_WAIT = 120
_SECONDS_A_TRY = 0.2  # SQLite cannot hear Ctrl-C while it waits
_STEPS_BETWEEN_SIGNALS = 10_000

_NO_GALLERY = "is not an hwfast gallery"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened or changed; check its permissions and its folder's",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. What was stored before is whole",
    sqlite3.SQLITE_IOERR: "cannot be read or written; the disk may be full or failing",
    sqlite3.SQLITE_NOTADB: _NO_GALLERY,
    sqlite3.SQLITE_READONLY: "cannot be changed: the file or its folder is read-only",
    sqlite3.SQLITE_TOOBIG: "cannot hold an array of over a gigabyte",
}

# SQLite keeps its record of file locks in the process. A child forked in the middle of another
# thread's transaction would inherit a lock that is never released, so a fork waits its turn too.
_turn = threading.Lock()
os.register_at_fork(
    before=_turn.acquire, after_in_parent=_turn.release, after_in_child=_turn.release
)


class Database:
    """Any thread or forked child may use it. Its errors are GalleryErrors that name the file."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = os.fspath(path)
        self.path = Path(os.path.realpath(path))
        self._connection: sqlite3.Connection | None = None
        self._process = 0
        self._closed = False

    def error(self, cause: str) -> GalleryError:
        return GalleryError(f"{self.name}: {cause}")

    def is_vacant(self) -> bool:
        """Whether there is no file, or only an empty one such as `mktemp` leaves."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return True
        except OSError as error:
            raise self.error(f"cannot be opened: {error.strerror}") from None
        if not stat.S_ISREG(status.st_mode):
            raise self.error(f"{_NO_GALLERY}: it is not a file")
        return status.st_size == 0

    def create(self, fill: Callable[[sqlite3.Connection], object]) -> None:
        """Make the file appear whole, readable only by its owner, unless another program does."""
        import tempfile  # slow to import, and queries never need it

        with _turn, closing(sqlite3.connect(":memory:", isolation_level=None)) as sql:
            sql.execute("PRAGMA page_size = 2048")  # larger ones pad a description by a fifth
            sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            for table in TABLES:
                sql.execute(table)
            fill(sql)
            image = sql.serialize()
        try:
            descriptor, draft = tempfile.mkstemp(prefix=".hwfast-", dir=self.path.parent)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.write(image)
                    file.flush()
                    os.fsync(file)
                self._publish(Path(draft))
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            raise self.error(f"cannot be created: {error.strerror}") from None

    def _publish(self, draft: Path) -> None:
        if not self.is_vacant():
            return
        # SQLite would play the journal of a deleted gallery into the new one.
        Path(f"{self.path}-journal").unlink(missing_ok=True)
        try:
            self.path.hardlink_to(draft)  # unlike a rename, never replaces a rival's new gallery
        except OSError:
            if self.is_vacant():
                draft.replace(self.path)

    def check_layout(self) -> None:
        """Refuse other tables than ours, and triggers, which would run a stranger's SQL."""
        with self.reading() as sql:
            found = sql.execute("SELECT type, sql FROM sqlite_master").fetchall()
            if not set(TABLES) <= {text for _, text in found} or "trigger" in dict(found):
                raise DamageError("its tables have been altered")

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("BEGIN EXCLUSIVE")

    def rewrite(self) -> None:
        """Build the file anew, so that no stray copy of a deleted row stays in it."""
        with self._transaction("VACUUM"):
            pass

    def close(self) -> None:
        with _turn:
            self._closed = True
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[sqlite3.Connection]:
        deadline = time.monotonic() + _SECONDS_TO_WAIT
        try:
            while True:
                with _turn:
                    sql = self._connect()
                    try:
                        if self._begin(sql, opening, deadline):
                            yield sql
                            sql.commit()
                            return
                    finally:
                        sql.rollback()
                time.sleep(0.001)  # lets this program's other threads have a turn
        except sqlite3.Error as error:
            if _code(error) == sqlite3.SQLITE_INTERRUPT:
                raise KeyboardInterrupt from None
            raise self.error(_CAUSES.get(_code(error), f"is damaged: {error}")) from error
        except UnicodeDecodeError as error:  # SQLite's message quoted damaged text
            raise self.error("is damaged: its tables are unreadable") from error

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
            raise self.error(_NO_GALLERY)
        (version,) = sql.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise self.error(
                f"has the newer format {version}, and this hwfast reads format {FORMAT_VERSION};"
                " upgrade hwfast"
            )
        return True

    def _connect(self) -> sqlite3.Connection:
        if self._closed:
            raise self.error("has been closed")
        if self._connection is None or self._process != os.getpid():
            sql = sqlite3.connect(
                f"{self.path.as_uri()}?mode=rw",  # read-only if it must be; never creates
                timeout=_SECONDS_A_TRY,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
            sql.text_factory = lambda text: text.decode(errors="surrogateescape")
            # Python runs its signal handlers only while it runs some Python.
            sql.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNALS)
            sql.executescript(
                "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON;"
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            )
            if self._connection is not None:
                self._connection.close()  # the parent's, which holds no lock
            self._connection, self._process = sql, os.getpid()
        return self._connection


def as_text(name: str | None) -> bytes | None:
    """A parameter for CAST(? AS TEXT), which lets undecodable file names into the file."""
    return None if name is None else name.encode(errors="surrogateescape")


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
