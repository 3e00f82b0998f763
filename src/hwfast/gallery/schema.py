"""The layout of a gallery file, and how arrays are kept in it. docs/gallery.md describes both."""

import re
import sqlite3
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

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

_NUMERIC_DTYPE = re.compile(r"\|[biu]1|<[iuf][248]")


class DamageError(sqlite3.DatabaseError):
    """The file holds something that hwfast never writes."""


class StoredArray(NamedTuple):
    """An array as the four columns that hold it."""

    dtype: str
    shape: str
    checksum: int
    data: bytes | memoryview


def pack(array: NDArray[Any]) -> StoredArray:
    array = np.asarray(array, array.dtype.newbyteorder("<"), order="C")
    if not _NUMERIC_DTYPE.fullmatch(array.dtype.str):
        raise TypeError(f"a gallery stores only plain numbers, not {array.dtype}")
    dtype, shape = array.dtype.str, ",".join(map(str, array.shape))
    data = array.reshape(-1).view(np.uint8).data
    return StoredArray(dtype, shape, _checksum(dtype, shape, data), data)


def unpack(dtype: str, shape: str, checksum: int, data: bytes) -> NDArray[Any]:
    """Rebuild an array, read-only, from columns that may hold anything."""
    try:
        if _NUMERIC_DTYPE.fullmatch(dtype) and checksum == _checksum(dtype, shape, data):
            return np.frombuffer(data, dtype).reshape([int(n) for n in shape.split(",") if n])
    except (AttributeError, TypeError, ValueError):
        pass
    raise DamageError("a stored array fails its check")


def _checksum(dtype: str, shape: str, data: bytes | memoryview) -> int:
    return zlib.crc32(data, zlib.crc32(f"{dtype}{shape}".encode()))


def typed(row: Any, *types: Any) -> Any:
    """Pass on a row whose values have these types; SQLite lets any column hold any type."""
    if row is None or not all(map(isinstance, row, types)):
        raise DamageError("a row is missing or holds the wrong kind of value")
    return row
